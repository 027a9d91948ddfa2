/* A step, as people and scripts are shown it. */
#pragma once

#include "shared/steps/step.h"

void step_preview(const Step *step);
json_t *step_to_json(const Step *step);
