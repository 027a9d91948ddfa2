/* The mount table, and paths across the boundary. */
#pragma once

#include "shared/base/str.h"

typedef struct {
    const char *point, *type;
    bool read_only;
    bool may_be_drive;        /* A Windows drive, or a virtiofs share whose source is not told. */
    const char *windows_path; /* "C:", without a final backslash; NULL if it is not known. */
} Mount;

typedef LIST(Mount) Mounts;

Mounts mounts_parse(const char *table);
Mounts mounts_now(void);

/* Undoes the kernel's octal escapes, as in "my\040folder". */
const char *mount_field_text(const char *field);

/* Whether the path is on a Windows drive. Its links must be resolved. */
bool mounts_on_drive(Mounts mounts, const char *linux_path);

/* These two work from the table alone, and return NULL for a path that is on no drive in it. */
const char *mounts_linux_path(Mounts mounts, const char *windows_path);
const char *mounts_windows_path(Mounts mounts, const char *linux_path);

/* The same for this machine. Where the table does not tell, they ask wslpath. */
const char *to_linux_path(const char *windows_path);
const char *to_windows_path(const char *linux_path);

/* Runs wslpath, and returns NULL if it fails. */
const char *run_wslpath(const char *option, const char *path);
