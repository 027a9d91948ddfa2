/* Looks at files that the system could not answer, as after an I/O error. Most callers take such a
 * file for absent, so whoever is about to act on what they saw asks here first. */
#pragma once

#include "shared/os/os.h"

typedef enum { LOOK_AT_NAME, LOOK_AT_CONTENT, LOOK_INTO_FOLDER } Look;

/* Notes the look if its result is OS_FAILED, and returns the result. */
OsResult read_error_note(Look look, const char *path, OsResult result);

/* As file_text, for a file whose content decides what is kept. That it is closed to this process,
 * or in use, is noted too. */
const char *file_text_noting_errors(const char *path);

/* For read_error_since. */
size_t read_error_count(void);

/* Names the first look that has failed since. */
Error read_error_since(size_t mark);

/* Names a failed look that can have misled a plan for this path: one that would now succeed, or one
 * on the way to the path or below it. A drive that stays dead elsewhere stops nothing. */
Error read_error_about(const char *path);
