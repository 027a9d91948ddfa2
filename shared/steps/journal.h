/* One side's record of its changes: a file for each, written before the change is made. */
#pragma once

#include "shared/steps/step.h"

enum { JOURNAL_ENTRY_LIMIT = 32 << 20 };

/* In the journal's folder, while sudo carries it out. */
#define JOURNAL_STEP_FOR_ROOT "step.json"

typedef struct {
    const char *id;
    const char *time;
    const char *command;
    Steps steps;
} Change;

typedef struct {
    const char *path;
    const char *id;
    bool undone;
} JournalEntry;

typedef LIST(JournalEntry) JournalEntries;

const char *journal_folder(const char *state_folder);

/* Keeps other writers of this side out until the process ends. Waits for one that is at work. */
Error journal_lock(const char *state_folder);

/* Writes a file in the journal's folder. */
Error journal_write(const char *path, const json_t *content);

/* Newest first. */
Error journal_list(const char *state_folder, JournalEntries *entries);

Error journal_add(const char *state_folder, const Change *change, JournalEntry *entry);
Error journal_read(const JournalEntry *entry, Change *change);
Error journal_mark_undone(const JournalEntry *entry);

/* For a change that was not made after all. */
void journal_discard(const JournalEntry *entry);

/* Windows cannot read a distro's journal, so the companion leaves this file when it journals a
 * change that Windows passed on. */
const char *journal_receipt(const char *home, const char *id);

/* Whether the journal has a change of this id that is still in force, or cannot be read. */
bool journal_holds(const char *state_folder, const char *id);
