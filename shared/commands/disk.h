/* What each side provides for `disk`. */
#pragma once

#include "shared/disk/space.h"

/* Measures the named distro, or all for NULL. */
Error side_survey_space(const char *distro, SpaceSurvey *survey);
