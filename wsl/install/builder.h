/* Makes a Python environment and fills it, with whichever tool is there. */
#pragma once

#include "shared/download/source.h"
#include "shared/plan/plan.h"
#include "wsl/packages/environment.h"

typedef struct {
    const char *root;
    const char *python; /* "3.11" */
    Recipe recipe;
    const Source *source;
    bool prefers_venv; /* To uv. */
} Blueprint;

typedef struct {
    EnvironmentWork work;
    EnvironmentKind kind;
    PackageTarget target;
    Steps first; /* They get a tool that is needed, and go before builder_step's. */
} Build;

/* Returns a Python of this version that can make a venv with pip, or NULL. */
const char *python_for_venvs(const char *version);

/* The folder with the wheel from which that Python's venvs get pip. */
const char *pip_wheel_folder(const char *python);

/* The folder holds pip's wheel, or its record. NULL if it has neither. */
const char *pip_version_in(const char *folder);

/* Whether packages may go there unnamed. conda's base is the tool's own, and the system's Python
 * its package manager's. */
bool environment_is_fit_to_fill(const Environment *environment);

/* For a folder that is no environment yet. */
Error builder_plan_new(const Blueprint *blueprint, Build *build);

/* Runs the commands after consent. `settings` go into the environment's activation. */
Step builder_step(const Blueprint *blueprint, const Build *build, StrList settings);

/* Adds the steps that get the tools, and then that one. */
void builder_add_steps(const Blueprint *blueprint, const Build *build, StrList settings,
                       Steps *steps);

/* Adds the step that carries out a recipe in the environment that these facts are of. */
Error builder_plan_filling(const PythonFacts *python, const Recipe *recipe, Steps *steps);
