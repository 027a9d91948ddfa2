/* The journal of the person at the terminal. Under sudo that is the caller's own, so that one undo
 * reaches every change, with or without sudo. Root touches it only with the caller's rights, and
 * keeps its notes of unfinished work to itself, since those are acted on unasked. */
#pragma once

#include "shared/steps/journal.h"

/* As in journal.h. */
Error history_lock(void);
Error history_add(const Change *change, JournalEntry *entry);
Error history_read(const JournalEntry *entry, Change *change);
Error history_mark_undone(const JournalEntry *entry);
void history_discard(const JournalEntry *entry);
bool history_holds(const char *id);

/* Newest first. Under sudo, root's own entries are among them. */
Error history_list(JournalEntries *entries);

/* Each side provides these three. */

/* The caller's state folder under sudo; else NULL. */
const char *side_callers_state_folder(void);

/* Switches between the caller's rights and root's. Only under sudo. */
void side_use_callers_rights(bool uses);

/* Under sudo, marks the steps that the caller could not make, so that the preview and a later undo
 * know. Refuses work that would leave the caller with files of root's. */
Error side_fit_steps_to_caller(Steps steps);
