#pragma once

#include "shared/plan/plan.h"

/* What `install` would do on this very machine. */
typedef struct {
    VersionPlan plan;
    Constraints constraints;
    StrList commands, notes;
} Rehearsal;

/* Uses no network. `environment` is the value of --env, or NULL. Returns false if `install` would
 * not carry out a plan for these wishes. */
bool rehearse_install(const Facts *facts, const Wishes *wishes, const Constraints *constraints,
                      const char *environment, Rehearsal *rehearsal);
