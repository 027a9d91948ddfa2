/* What users download by hand, for --from. */
#pragma once

#include "shared/download/source.h"

typedef struct {
    Archive archive;  /* Its name is "cudnn", "nccl" or RUNFILE_PART. The version may be empty. */
    const char *cuda; /* What its name says that it is built for, or NULL. */
} OwnFile;

/* Tells what the file is, from its first bytes and its name. `fallback` is the product to assume
 * for an archive whose name tells nothing; it may be NULL. */
Error own_file_identify(const char *path, const char *fallback, OwnFile *file);

/* Returns the dotted number that follows the first of the marks in a file's name, or NULL. */
const char *version_behind(const char *name, StrList marks);

/* Whether an unpacked part is what its name says. */
Error own_file_check(const Archive *archive, const char *part);
