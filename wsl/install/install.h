/* The two things that `install` makes: a toolkit, and a Python environment. Each adds its steps. */
#pragma once

#include "shared/download/source.h"
#include "shared/plan/plan.h"
#include "shared/steps/step.h"

typedef struct {
    const Facts *facts;
    const DistroFacts *distro;
    Wishes wishes;
    Constraints constraints;
    Source source;
    bool is_dry_run;
    const char *prefix, *environment; /* Absolute, or NULL. */
    bool for_system, is_minimal;
    bool leaves_selection; /* Does not make it the shell's toolkit. */
    StrList own_files;
    const char *toolkit; /* Set by install_toolkit: the folder that it has chosen. */
    StrList notes;       /* From the planners: what they have chosen, and what they leave out. */
    StrList left_out;    /* Why an add-on is not installed. The step may add to these. */
} InstallRequest;

Error install_toolkit(InstallRequest *request, Steps *steps);

typedef struct {
    const char *root;
    VersionPlan plan;
    StrList settings; /* That its activation gets. */
    bool is_there; /* The default folder has an environment to go on with, and nothing was planned.
                    */
} EnvironmentOutcome;

Error install_frameworks(InstallRequest *request, Steps *steps, EnvironmentOutcome *outcome);

/* Adds the lines on space to the step, and refuses if the archives cannot fit. */
Error describe_space(const InstallRequest *request, Archives archives, Step *step);
