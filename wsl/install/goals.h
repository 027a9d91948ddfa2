/* What `install` measures before it says Done. Each function is a Goal's `measure`. */
#pragma once

#include "shared/checks/finding.h"
#include "shared/install/install.h"

typedef struct {
    const char *root;
    const VersionPlan *plan; /* A choice without a version stands for any. */
    Findings checks;         /* What verify has found. */
} FrameworkGoal;

/* Takes the FrameworkGoal. Each framework of the plan is there, and trains on the GPU as a new
 * terminal would run it. Prints verify's report. */
Error framework_goal_measure(void *context);
