/* The packages of a project that must be compiled for the GPU. The project is first installed with
 * placeholders for them, since their builds need its PyTorch. */
#pragma once

#include "shared/projects/pip_resolver.h"

/* Finds them in the suit's resolution, and adds the steps that get their toolkit. */
Error project_plan_compiling(Project *project, const PipResolver *resolver);

/* The installs for the words that name the project's files and builds. */
Recipe project_recipe(const Project *project, StrList words);
