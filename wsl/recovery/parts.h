/* The parts of a restore. Each is planned apart, so that one failure does not stop the others. */
#pragma once

#include "shared/recovery/profile.h"
#include "shared/steps/runner.h"
#include "wsl/install/install.h"

typedef struct {
    const Profile *profile;
    const Facts *facts;
    Inventory present;
    InstallRequest request; /* What every toolkit's request starts from. */
    StrList allowed;
    bool may_ask;
    StrList typed_addresses; /* A pin, a newline, and what was typed for it. */
    StrList left_out;        /* A sentence for each thing that a plan passes over. */
    Goal goal;               /* Of the part that was planned last, if it has one. */
    StrList notes;           /* That part's planner has these to say. */
} Restoring;

/* Adds the steps that are still needed, which may be none. */
typedef Error PartPlanner(Restoring *job, const void *item, Steps *steps);

PartPlanner restore_build_tools, restore_wsl_conf, restore_toolkit, restore_environment,
    restore_companion, restore_shell;

const char *restored_toolkit_folder(const Restoring *job, const InventoryToolkit *toolkit);

/* Returns the saved file, from beside the profile or from the home, or NULL. */
const char *find_saved(const Restoring *job, const char *name);

/* For what a profile could use to run a stranger's code. --yes does not give it. */
bool has_consent(Restoring *job, const char *key, const char *what);

/* For a pin whose address is withheld: takes the user's own, or asks, and hands it to
 * private_addresses.h. */
Error find_whole_address(Restoring *job, const char *pin);
