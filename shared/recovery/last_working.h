/* People remove things in a last try to mend a distro, so its newest profile may be the poorer one.
 */
#pragma once

#include "shared/recovery/profile.h"

typedef struct {
    const char *path, *recorded; /* Of that generation; NULL if it has nothing to offer. */
    StrList added;               /* As in "~/ml (venv, Python 3.11)" or "torch==2.8.0 in ~/ml". */
    /* Packages that are not added, since others in their environment have changed and may stand in
     * for them. */
    StrList passed_over;
} LastWorking;

/* Adds to a profile that was read from the store what the last generation that worked had and this
 * one lacks. Does nothing unless it is its distro's newest, and has not worked itself. */
LastWorking profile_add_last_working(Profile *profile);
