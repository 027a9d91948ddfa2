/* The step that makes a new environment. It is built in place, since its scripts hold its path, and
 * counts as made once the mark beside it is gone. */
#pragma once

#include "shared/facts/python.h"
#include "shared/packages/step.h"

typedef struct {
    bool is_of_conda;
    bool waits_its_turn;  /* It needs earlier steps, so it is not built before they are applied. */
    StrList making;       /* It makes the empty environment, or the Python for it. */
    CommandList readying; /* What else it takes before packages can go in. */
    CommandList filling;
    StrList settings;       /* For side_plan_environment_settings. */
    PackageWork make, fill; /* If given, they run in place of `making` and `filling`. */
} EnvironmentWork;

Step environment_step(const char *root, const char *python, EnvironmentWork work);

/* Whether it is a venv, uv's or conda's, and so can have settings of its own. */
bool environment_takes_settings(const Environment *environment);

/* Whether the folder is what a killed build has left. */
bool environment_was_interrupted(const char *root);

/* Whether a new environment may be built there. */
bool environment_may_go(const char *root);

/* For a STEP_ENVIRONMENT. */
Error environment_commit(const Step *step);
Error environment_plan_undo(Step *undo, StrList *kept);
Error environment_take_back(const Step *step);
bool environment_is_done(const Step *step);
bool environment_has_leftovers(const Step *step);
Error environment_tidy(const Step *step);
