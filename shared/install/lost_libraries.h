#pragma once

#include "shared/plan/plan.h"

/* pip takes a package for installed even if its files are gone. This puts first in the recipe a
 * reinstall of each of the plan's frameworks and NVIDIA's wheels that has lost a needed library. */
void recipe_regain_lost_libraries(Recipe *recipe, const PythonFacts *python,
                                  const VersionPlan *plan);
