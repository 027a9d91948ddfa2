/* The binary that the user names to `inspect`. */
#pragma once

#include "shared/base/error.h"

#include <stdbool.h>

/* A bare name that is no file here may be that of one on this PATH. Else the path need not exist.
 */
const char *named_file_path(const char *typed, const char *search_path);

/* By its content. */
bool file_is_for_windows(const char *path);

/* Says why it is no program or library that can be read, or returns NULL. */
Error why_no_binary(const char *path);
