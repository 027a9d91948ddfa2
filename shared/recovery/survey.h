/* The facts that recovery.profile judges, and the upkeep of each distro's profile. */
#pragma once

#include "shared/checks/finding.h"
#include "shared/recovery/profile.h"

typedef struct {
    size_t half; /* Its place in the facts' distros. */
    Profile profile;
    /* If it was only moved: its earlier registration, and the newest profile of that. */
    const char *former_id, *former_path;
} PresentProfile;

typedef LIST(PresentProfile) PresentProfiles;

/* Fills the facts on recovery, and writes nothing. It takes each distro's inventory out of the
 * facts, since no report should carry that, and returns it in a profile. `home` may be NULL. */
PresentProfiles recovery_survey(const char *home, Facts *facts);

/* Stores the profiles, each marked by whether its findings show that it works, and brings the facts
 * on recovery up to date. */
void recovery_record(const char *home, PresentProfiles profiles, Findings findings, Facts *facts);
