/* Makes a toolkit in a folder of wslcuda's compile with this glibc: see probe/math_header.h. */
#pragma once

#include "shared/steps/step.h"

/* The preview's line for a toolkit that is still packed, or NULL if it should need no mending. */
const char *mending_foreseen(const char *cuda, const char *glibc);

/* The same for one whose header can be read. */
const char *mending_needed(const char *toolkit, const char *glibc);

/* For a STEP_TREE whose parts are ready. Mends the header in the part that brings it. If none
 * does, the folder's own is replaced by one more part, so that undo brings it back. */
Error mend_headers(Step *step, const char *glibc);
