/* The variables and commands of one build of TensorFlow. `build` runs them, and its dry run prints
 * the same as a script. */
#pragma once

#include "shared/tensorflow_build/choices.h"

typedef struct {
    const char *checkout;
    const char *work;  /* wslcuda's folder for this checkout. */
    StrList links;     /* NAME=target: programs that the build calls by a name that they lack. */
    StrList path;      /* Folders that go in front of PATH. */
    StrList variables; /* NAME=value */
    StrList confirmed; /* NAME=value, as .tf_configure.bazelrc must have them. */
    StrList bazel;
    StrList packaging; /* Empty where Bazel makes the wheel itself. */
    const char *wheel_folder;
} BuildRecipe;

/* What is not known gets the usual value, so that there is a recipe even when a check fails. */
BuildRecipe tensorflow_recipe(const DistroFacts *distro, const TensorflowChoices *choices,
                              const char *work, StrList bazel_arguments);

StrList bazel_resource_flags(const char *bazel, long long jobs, long long memory_bytes);

/* The recipe's variables on top of the user's. */
StrList recipe_environment(const BuildRecipe *recipe, StrList variables);

StrList recipe_script(const BuildRecipe *recipe, int configure_seconds);
