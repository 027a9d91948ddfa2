/* Steps on the settings of a Python environment on Windows, as python/pth_file.h has them. */
#pragma once

#include "shared/steps/step.h"

/* New folders come before those that are there. A new CUDA_PATH takes out what led into the old. */
Error pth_add_settings(Steps *steps, const char *site, StrList settings);

/* Takes out every setting that leads into the folder. With the last one the file goes. */
Error pth_remove_settings(Steps *steps, const char *site, const char *folder);
