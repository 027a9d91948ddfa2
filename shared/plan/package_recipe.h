/* The installs that get a plan's packages beside the frameworks. */
#pragma once

#include "shared/plan/company.h"

/* For pip, as "cupy-cuda12x[ctk]>=14". */
const char *package_requirement(const PackageChoice *choice);

/* The libraries that it needs from NVIDIA's wheels, as nvidia_wheels.h takes them. */
StrList package_libraries(const PackageChoice *choice);

const Compilation *compilation_of(const VersionPlan *plan, const PackageChoice *choice,
                                  const Constraints *constraints);

/* Adds all but those that come from their framework's index. Each install that resolves
 * dependencies also names the `holds`. */
void recipe_add_packages(Recipe *recipe, const VersionPlan *plan, StrList holds,
                         const Constraints *constraints);
