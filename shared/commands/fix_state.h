/* The state of one `fix`, which fix.c carries out and fix_goal.c measures. */
#pragma once

#include "shared/checks/repair_outcome.h"
#include "shared/cli/cli.h"

typedef struct {
    const Invocation *invocation;
    RunOptions options;
    Facts *facts; /* As last measured, like the findings. */
    Findings findings;
    bool is_measured;        /* They are those of a new terminal, and nothing has changed since. */
    const char *environment; /* The one that is judged throughout. */
    FixTargets targets;
    Actions own;     /* This side's, for its next change set. */
    StrList distros; /* From Windows: those that have a share. */
    bool windows_has_share, calls_for_restart;
    bool moves_settings; /* From a wsl.conf to .wslconfig. */
    Steps steps;         /* Of all of this side's change sets. */
    Steps planned;       /* Of the one at hand. */
} FixState;

/* The goal of this side's change set: its files read back, and no edit of a shell file is in vain.
 */
Goal fix_plan_goal(FixState *fix);

/* Checks again, and says of each target what it has come to. Returns whether all are reached, or
 * only wait for a restart. */
bool fix_judge_targets(FixState *fix);
