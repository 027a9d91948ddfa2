/* The profiles of registrations that are gone. */
#pragma once

#include "shared/recovery/survey.h"

/* Those that are neither restored nor dismissed, newest first. A distro that has all of such a
 * profile was only moved or imported, and is marked so in `present`. */
LostProfiles lost_profiles(const char *home, const Facts *facts, PresentProfiles present);
