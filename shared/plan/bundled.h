/* On Windows a framework may carry CUDA's DLLs itself. One process loads one DLL of each name, so
 * what shares the environment must take those, and not a second set from elsewhere. */
#pragma once

#include "shared/plan/plan.h"

/* Returns the folder below the site with the DLLs of that CUDA and cuDNN, or NULL if no framework
 * of the plan has them. `cudnn` is NULL if none is needed. */
const char *bundled_dll_folder(const VersionPlan *plan, const Constraints *constraints,
                               const char *cuda, const char *cudnn);
