#pragma once

#include "wsl/tensorflow_build/recipe.h"

/* Runs Bazel and the packaging, with progress on standard error and all output in the log. Explains
 * a failure, and then returns NULL; else the path of the wheel. */
const char *build_wheel(const Facts *facts, const BuildRecipe *recipe, StrList variables,
                        long long jobs, const char *log);
