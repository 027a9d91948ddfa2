/* The one way in which wslcuda changes a machine: gate, preview, consent, journal, apply, measure,
 * and last of all the restart. */
#pragma once

#include "shared/base/exit_code.h"
#include "shared/steps/journal.h"

typedef struct {
    bool dry_run, json;
    bool consented;  /* By --yes, or because the command spells out the change. */
    bool restart;    /* The only consent to stop WSL. */
    StrList allowed; /* Keys that have their own consent, from --allow. */
    const char *job; /* The command and its operands, to tell when one is run again. */
} RunOptions;

/* What a change set is for. */
typedef struct {
    /* After the steps, also if there are none; not in a dry run. Says why the goal does not hold.
     */
    Error (*measure)(void *context);
    void *context;
    bool takes_back;                  /* A miss takes the steps back. Else they stay, for undo. */
    bool (*spares)(const Step *step); /* If given, picks the steps that stay all the same. */
} Goal;

/* A measure: whether the files now say what these Steps wrote. */
Error steps_read_back(void *steps);

typedef struct {
    const char *command; /* As the journal shows it. */
    Steps steps;
    Goal goal;
    const JournalEntry *undoes; /* Marked as undone, in place of a new entry. */
    bool is_journalled;         /* The steps are the rest of a change that has its entry. */
} ChangeSet;

/* Call before reading what a change set rests on: no other wslcuda of this side writes from then
 * on. It tidies up after a run that did not finish, and if that was the same job, offers the rest
 * of it.
 */
Error runner_begin(const RunOptions *options);

/* The same, but only if a run did not finish. For a command that may find nothing to do. */
Error runner_begin_if_unfinished(const RunOptions *options);

/* The job of the command that took the lock. */
const char *runner_job(void);

/* Lets other writers in again. Call it before waiting for the other side, which may be waiting for
 * this one. */
void runner_end(void);

/* Says "Done" only if the goal holds, and not while the verdict is held. After a miss it says why
 * and what stands, and returns EXIT_CHECK_FAILED. */
ExitCode runner_run(const ChangeSet *change_set, const RunOptions *options);

/* Asks unless consent is given. Without a terminal it says what to add, and the answer is no. */
bool runner_ask(const RunOptions *options, const char *question);

/* The JSON result of every command that changes things. */
json_t *runner_outcome(Steps steps, const RunOptions *options, bool needs_restart, StrList running);
