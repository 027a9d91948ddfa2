/* The step that lets pip, uv or conda change an environment that is there. If a command fails, the
 * earlier packages are back when the step returns. */
#pragma once

#include "shared/steps/step.h"

/* Runs in place of a step's commands, where what comes next depends on how each of them ends. The
 * commands are then only shown. A STEP_PACKAGES may have one as its context. */
typedef struct {
    Error (*run)(void *context);
    void *context;
} PackageWork;

/* Refuses an environment that is not this user's to change. */
Error packages_add_step(const char *root, CommandList commands, Steps *steps);

/* Runs them in turn until one fails. Ctrl-C ends the tool alone, and ctrl_c_was_pressed tells. */
Error packages_run_commands(CommandList commands);

/* For a STEP_PACKAGES. */
Error packages_change(const Step *step);
Error packages_plan_undo(Step *undo, StrList *kept);
Error packages_take_back(const Step *step);
bool packages_are_done(const Step *step);
bool packages_have_leftovers(const Step *step);
Error packages_tidy(const Step *step);
