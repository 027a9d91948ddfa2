/* Sees to the compilers of a plan whose packages are compiled here, or compile as they run. */
#pragma once

#include "shared/install/install.h"

/* Adds the steps that get the plan's toolkit, and notes its folder in the plan. Refuses to begin a
 * build that lacks what only root can install. `existing` is NULL for a new environment. */
Error plan_compilers(InstallRequest *request, const Environment *existing, VersionPlan *plan,
                     Steps *steps);
