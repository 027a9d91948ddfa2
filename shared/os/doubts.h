/* Looks at files that the system could not answer, as after an I/O error. Most callers take such a
 * file for absent, so whoever is about to act on what they saw asks here first. */
#pragma once

#include "os/os.h"

typedef enum { LOOK_AT_NAME, LOOK_AT_CONTENT, LOOK_INTO_FOLDER } Look;

/* Notes the look if its result is OS_FAILED, and returns the result. */
OsResult doubt_if_failed(Look look, const char *path, OsResult result);

/* As file_text, for a file whose content decides what is kept. That it is closed to this process,
 * or in use, is noted too. */
const char *file_text_or_doubt(const char *path);

/* For doubt_since. */
size_t doubts_so_far(void);

/* Names the first look that has failed since. */
Error doubt_since(size_t mark);

/* Names a failed look that can have misled a plan for this path: one that would now succeed, or one
 * on the way to the path or below it. A drive that stays dead elsewhere stops nothing. */
Error doubt_about(const char *path);
