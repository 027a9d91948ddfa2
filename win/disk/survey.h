/* Measures the distros' disks from Windows. */
#pragma once

#include "shared/disk/space.h"

DiskFile measure_disk_file(const char *path);

/* What Windows knows without asking the distro. */
DistroSpace space_from_outside(const Registration *distro);

/* Measures the wanted distro, or all for NULL. It asks those that run, and starts only the wanted
 * or the default one. A distro that is the `caller` is not asked, and then none is started. */
Error survey_space(const char *wanted, const char *caller, SpaceSurvey *survey);
