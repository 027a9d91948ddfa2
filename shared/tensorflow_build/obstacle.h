/* What the checks of `build --check` share. */
#pragma once

#include "shared/checks/software/software.h"
#include "shared/tensorflow_build/choices.h"

/* Below the home: where the advice puts Bazel, and where `build` looks for it. */
#define OWN_BAZEL_FORMAT ".local/bazel-%s/bin"

TensorflowChoices choices_of(const Subject *subject);

/* Like flag, but every obstacle keeps its advice and commands, since all must be cleared. */
void obstacle(Finding *finding, Status status, const char *format, ...) PRINTF_LIKE(3);

/* Installs with apt in WSL, unless `apt_packages` is NULL; else with conda, which needs no root. */
void advise_getting_tools(const Subject *subject, Finding *finding, const char *apt_packages,
                          const char *conda_packages);

/* Returns the command that starts conda, after adding the ones that get it if there is none. */
const char *advise_getting_conda(const Subject *subject, Finding *finding);

/* The Python to make a new environment with, or NULL if the present one will do. */
const char *python_for_new_environment(const Subject *subject);
const char *folder_for_new_environment(const Subject *subject);

/* The CUDA to build with in place of the chosen one, or NULL if that will do. */
const char *cuda_to_change_to(const Subject *subject);

/* The folder to clone the checkout into, or NULL if it can stay where it is. */
const char *folder_for_new_checkout(const Checkout *checkout);
