/* The GPU code that nvcc has put into a section of a binary. Only its headers are read. */
#pragma once

#include "shared/facts/binaries.h"

/* A part of a file. `read` returns whether it got all that was asked for. */
typedef struct {
    bool (*read)(void *file, void *data, size_t size, unsigned long long offset);
    void *file;
    unsigned long long offset, size;
} Section;

typedef enum {
    FATBIN_WHOLE,
    FATBIN_UNTIL_CLEAR, /* Stops once the first containers show a list of GPUs for the whole build.
                         */
} FatbinReach;

/* Gives the largest group first. Fails, and gives none, for a section that is cut or garbled, or
 * of a layout that is not known. */
bool fatbin_read(Section section, FatbinReach reach, KernelGroups *groups);

/* The same, but gives none for one tiny container in a large file, which tells nothing. */
bool fatbin_read_of_file(Section section, unsigned long long file_size, FatbinReach reach,
                         KernelGroups *groups);
