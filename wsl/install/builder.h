/* Makes a Python environment and fills it, with whichever tool is there. */
#pragma once

#include "shared/plan/plan.h"
#include "wsl/download/source.h"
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
    StrList lacking_packages; /* What apt must install first. There are no commands then. */
} Build;

/* For a folder that is no environment yet. */
Error builder_plan_new(const Blueprint *blueprint, Build *build);

/* Runs the commands after consent. `settings` go into the environment's activation. */
Step builder_step(const Blueprint *blueprint, const Build *build, StrList settings);

/* Adds the step that carries out a recipe in the environment that these facts are of. */
Error builder_plan_filling(const PythonFacts *python, const Recipe *recipe, Steps *steps);

/* The settings by which a TensorFlow that does not find its libraries by itself gets at them. */
StrList builder_settings(const Environment *environment, const VersionPlan *plan,
                         const Recipe *recipe, bool in_wsl);
