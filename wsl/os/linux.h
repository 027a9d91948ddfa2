/* What the Linux side needs beyond os/os.h. */
#pragma once

#include "os/os.h"

OsResult result_of_errno(int error);

/* Returns the path with every link resolved, or NULL if it does not exist. */
const char *real_path(const char *path);

/* Returns the first executable of that name in a PATH-like list, or NULL. Relative folders are
 * passed over, so that the current folder cannot supply a program. */
const char *find_program(const char *name, const char *search_path);

/* Call first, with argv[0]. */
void remember_program_name(const char *name);
