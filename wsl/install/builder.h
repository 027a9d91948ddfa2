/* Makes a Python environment and fills it, with whichever tool is there. */
#pragma once

#include "download/source.h"
#include "plan/plan.h"
#include "steps/step.h"

typedef LIST(StrList) CommandList;

typedef struct {
    const char *root;
    const char *python; /* "3.11" */
    Recipe recipe;
    const Source *source; /* For its mirror, and whether it is offline. */
    bool prefers_venv;    /* To uv. */
} Blueprint;

typedef struct {
    CommandList commands;
    EnvironmentKind kind;
    StrList lacking_packages; /* What apt must install first. There are no commands then. */
    bool gets_uv;
} Build;

/* For a folder that is no environment yet. */
Error builder_plan_new(const Blueprint *blueprint, Build *build);

/* Runs the commands after consent. `settings` go into the environment's activation. */
Step builder_step(const Blueprint *blueprint, const Build *build, StrList settings);

/* Whether the folder is what a killed build has left. */
bool builder_was_interrupted(const char *root);

/* The commands that fill an environment. `replaced` are packages that must go first. */
Error builder_plan_filling(const Blueprint *blueprint, const Environment *environment,
                           StrList replaced, Build *build);

/* The settings by which a TensorFlow that does not find its libraries by itself gets at them. */
StrList builder_settings(const Environment *environment, const VersionPlan *plan,
                         const Recipe *recipe, bool in_wsl);
