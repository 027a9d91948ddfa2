/* Runs TensorFlow's ./configure without questions. */
#pragma once

#include "shared/base/exit_code.h"
#include "wsl/tensorflow_build/recipe.h"

#define CONFIGURE_RESULT ".tf_configure.bazelrc"

/* Says where the text of a .tf_configure.bazelrc departs from the recipe, or returns NULL. */
Error configuration_mismatch(const char *text, StrList confirmed);

/* The files that it writes are journalled as one change, or after a failure are as they were. It
 * does not run again while they are as this recipe left them. */
ExitCode configure_checkout(const BuildRecipe *recipe, StrList variables, int timeout_seconds,
                            const char *command);
