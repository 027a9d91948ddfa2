/* The space that files take. */
#pragma once

#include <stdbool.h>

/* Of the root file system; 0 if it cannot be read. */
long long root_used_bytes(void);

typedef struct {
    long long bytes;
    long long linked_bytes; /* Apart from those: files with several names. */
    bool is_partial;        /* The time ran out, or a folder could not be read. */
} FolderSpace;

/* Adds what lies below a folder. Follows no link, and stays on one file system. The deadline is by
 * os_monotonic_ms. */
void add_folder_space(const char *folder, long long deadline, FolderSpace *space);
