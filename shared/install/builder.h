/* Makes a Python environment and fills it, with whichever tool is there. */
#pragma once

#include "shared/download/source.h"
#include "shared/install/tools_of_side.h"
#include "shared/packages/environment.h"
#include "shared/plan/plan.h"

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

/* Where conda puts CUDA's libraries. On Windows a venv has a folder of its own for them. */
const char *conda_prefix_of(const Environment *environment);

/* Adds the steps that fill that folder of a venv that is there, and takes their part out of the
 * recipe. */
Error builder_plan_inner_cuda(const Environment *environment, const Source *source, Recipe *recipe,
                              Steps *steps);

/* Where an environment of that name goes if no folder is named. */
const char *usual_folder_for(const char *name);

/* For a framework that only a build from source or an installed toolkit can give. */
Error refusal_of_unready(const Choice *choice);
