/* What `install` measures of an environment before it says Done. */
#pragma once

#include "shared/checks/finding.h"
#include "shared/install/install.h"

typedef struct {
    const char *root;
    const VersionPlan *plan; /* A choice without a version stands for any. */
    Findings checks;         /* What verify has found. */
} FrameworkGoal;

/* A Goal's `measure`, for a FrameworkGoal. Each framework of the plan is there, and trains on the
 * GPU as a new terminal would run it. Prints verify's report. */
Error framework_goal_measure(void *context);
