/* A survey of the disks, as text and as JSON. */
#pragma once

#include "shared/disk/space.h"

void print_space_survey(const SpaceSurvey *survey);
json_t *space_survey_to_json(const SpaceSurvey *survey);
