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
    const char *toolkit, *cuda; /* Set by install_toolkit: the folder and X.Y that it has chosen. */
    StrList notes;    /* From the planners: what they have chosen, and what they leave out. */
    StrList left_out; /* Why an add-on is not installed. The step may add to these. */
} InstallRequest;

Error install_toolkit(InstallRequest *request, Steps *steps);

/* Which toolkit new terminals use, or one Python environment. */
typedef struct {
    const DistroFacts *distro;
    const Environment *environment; /* NULL for the user. */
    const char *root, *cuda;
    bool is_add_on; /* The folder gets no compiler of its own. */
    bool is_chosen; /* By `use`, and not only as the end of an install. */
} Selection;

/* After install_toolkit. */
Selection selection_of(const InstallRequest *request);

typedef struct {
    const char *root;
    VersionPlan plan;
    StrList settings; /* That its activation gets. */
    bool is_there; /* The default folder has an environment to go on with, and nothing was planned.
                    */
} EnvironmentOutcome;

Error install_frameworks(InstallRequest *request, Steps *steps, EnvironmentOutcome *outcome);

const char *free_space_text(const Volume *volume);

/* A volume that could not be measured has room. */
Error lack_of_room(const Volume *volume, const char *place, long long needed, const char *advice);

/* Adds the lines on space to the step, and refuses if the archives cannot fit. */
Error describe_space(const InstallRequest *request, Archives archives, Step *step);
