/* Which release of a distro suits a plan, and what apt must add to it. */
#pragma once

#include "shared/data/distros.h"
#include "shared/plan/plan.h"

/* Each returns NULL for one that is not in the table. `system` is as in "Ubuntu 22.04.5 LTS". */
const DistroRelease *distro_release_named(const char *name);
const DistroRelease *distro_release_of(const char *system);

/* Also for a release that is not in the table. */
bool system_has_apt(const char *system);

/* The constraints, as they would be in a new distro of that release, which may be NULL. */
Constraints constraints_in_release(Constraints constraints, const DistroRelease *release);

/* Prefers one whose own compiler the toolkit takes, then one whose own Python has the wheels. With
 * NULL for the wishes, or with no plan, it gives the usual one. */
const DistroRelease *distro_release_for(const Wishes *wishes, const Constraints *constraints);

/* apt's packages with which the plan is installed and runs. `python` is the distro's own, or NULL
 * if no environment is to be made from it. A NULL plan may need anything, and the release may be
 * NULL too. */
StrList build_tools_for(const Wishes *wishes, const VersionPlan *plan, const DistroRelease *release,
                        const char *python);
