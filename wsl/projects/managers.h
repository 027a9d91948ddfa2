/* The planners of projects that a tool manages. */
#pragma once

#include "shared/projects/project.h"

Error project_plan_with_uv(Project *project);
Error project_plan_with_pixi(Project *project);
Error project_plan_with_conda(Project *project);
