/* A note of the steps at hand, kept beside the journal from before the first work until all is
 * tidy. Whoever gets the journal's lock and finds one knows that its writer did not finish. */
#pragma once

#include "shared/steps/step.h"

typedef struct {
    const char *job; /* As in RunOptions. */
    Steps steps;
    const char *path; /* Not stored. */
} Unfinished;

typedef LIST(Unfinished) UnfinishedList;

Error unfinished_note(const char *state_folder, Unfinished *work);
void unfinished_forget(const Unfinished *work);

/* A glance, which needs no lock. */
bool unfinished_any(const char *state_folder);

/* Needs the lock. Also clears what a killed run has left in the journal's own folder. */
Error unfinished_find(const char *state_folder, UnfinishedList *found);

/* Tidies after each step. Without an error, no file is half written and no working file is left. */
Error unfinished_tidy(const Unfinished *work);

/* Returns the steps on files and links that would complete those that were made. Commands and
 * folders are left to a new plan, which sees for itself whether they are needed. */
Steps unfinished_rest(const Unfinished *work);
