/* The parts of a restore. Each is planned apart, so that one failure does not stop the others. A
 * planner prints nothing and asks nothing: it leaves notes and questions in the job. */
#pragma once

#include "shared/install/install.h"
#include "shared/recovery/profile.h"
#include "shared/recovery/saved_list.h"
#include "shared/steps/runner.h"
#include "wsl/recovery/filling.h"

typedef struct {
    const char
        *subject; /* What needs consent, as a sentence; or a pin whose address is withheld. */
    bool is_for_address;
    bool is_asked;
    const char *answer; /* NULL for no. */
} Question;

/* How the part for an item of the profile went. */
typedef struct {
    const void *item;
    Error error;
    bool is_planned;        /* In a preview: later parts may take it as done. */
    bool has_left_out;      /* Its planner has named something. */
    const Filling *filling; /* Of an environment. */
} PartOutcome;

typedef struct {
    const Profile *profile;
    const Facts *facts;
    Inventory present;      /* Before the restore. */
    InstallRequest request; /* What every toolkit's request starts from. */
    StrList allowed;
    LIST(Question) questions;
    LIST(PartOutcome) outcomes;
    StrList left_out; /* A sentence for each thing that a plan passes over. */
    Goal goal;        /* Of the part that was planned last, if it has one. */
    StrList notes;    /* That part's planner has these to say. */
} Restoring;

/* Adds the steps that are still needed, which may be none. */
typedef Error PartPlanner(Restoring *job, const void *item, Steps *steps);

PartPlanner restore_build_tools, restore_wsl_conf, restore_checkout, restore_toolkit,
    restore_environment, restore_companion, restore_shell;

/* The address is good until the next item gets one. */
PartOutcome *outcome_of(Restoring *job, const void *item);

const char *restored_toolkit_folder(const Restoring *job, const InventoryToolkit *toolkit);
const char *restored_environment_folder(const Restoring *job,
                                        const InventoryEnvironment *environment);

/* What is in that folder now. NULL if it is no finished environment. */
const InventoryEnvironment *environment_as_it_is(const Restoring *job,
                                                 const InventoryEnvironment *environment);

/* Returns the checkout that would hold this folder of the profile and is not back yet, or NULL. */
const InventoryCheckout *awaited_checkout(Restoring *job, const char *folder);

/* For a preview, once that environment is planned: a sentence for those that will stay out. */
StrList packages_without_source(Restoring *job, const InventoryEnvironment *environment);

/* Compares the distro with the profile. Gives a sentence for each difference, with what to do. */
StrList what_is_not_restored(Restoring *job);

/* saved_lookup.c */

/* Returns the saved file, from beside the profile or from the home, or NULL. */
const char *find_saved(const Restoring *job, const char *name);

/* Those of its saved packages and tools whose files are there, each with its whole path. */
SavedList find_saved_packages(Restoring *job, const InventoryEnvironment *environment);

/* For "uv" or "conda": adds the step that puts the saved program among wslcuda's own tools, and
 * returns where it will be. NULL if it was not saved. */
const char *saved_tool(const SavedList *saved, const char *tool, Steps *first);

/* pin_sources.c: gives each of the filling's packages its sources, or the cause why it has none. */
void choose_sources(Restoring *job, const InventoryEnvironment *environment, const SavedList *saved,
                    Filling *filling);

/* consent.c */

/* The addresses that pip and uv are set to here, in this process or in the user's shell. */
StrList own_indexes(const Restoring *job);

/* For what a profile could use to run a stranger's code. --yes does not give it. Without consent it
 * leaves a question. */
bool has_consent(Restoring *job, const char *key, const char *what);

/* Gives the whole addresses for a line of pins, or says why it may not be used. It leaves a
 * question only if the line `is_needed`. */
Error admit_address(Restoring *job, const char *pin, bool is_needed, StrList *addresses);
