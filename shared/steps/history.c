#include "shared/steps/history.h"

#include "shared/os/files.h"
#include "shared/side.h"

#include <string.h>

static const char *enter(void)
{
    const char *callers = side_callers_state_folder();
    if (callers)
        side_use_callers_rights(true);
    return str_or(callers, side_state_folder());
}

static void leave(void)
{
    if (side_callers_state_folder())
        side_use_callers_rights(false);
}

/* An entry of a root login, or of a release that journalled there under sudo. */
static bool is_roots(const JournalEntry *entry)
{
    return side_callers_state_folder() &&
           str_eq(path_parent(entry->path), journal_folder(side_state_folder()));
}

static void enter_for(const JournalEntry *entry)
{
    if (!is_roots(entry))
        enter();
}

/* The caller's notes wait for a run without sudo. */
static Error lock_callers_journal(void)
{
    const char *state_folder = enter();
    Error error = journal_lock(state_folder);
    const char *folder = journal_folder(state_folder);
    StrList names = error ? (StrList){0} : folder_names(folder);
    FOR_EACH (const char *, name, names)
        if (str_ends(*name, ".tmp"))
            os_remove_file(path_join(folder, *name));
    leave();
    return error;
}

Error history_lock(void)
{
    Error error = journal_lock(side_state_folder());
    return error || !side_callers_state_folder() ? error : lock_callers_journal();
}

Error history_add(const Change *change, JournalEntry *entry)
{
    Error error = journal_add(enter(), change, entry);
    leave();
    return error;
}

Error history_read(const JournalEntry *entry, Change *change)
{
    enter_for(entry);
    Error error = journal_read(entry, change);
    leave();
    if (!error && is_roots(entry))
        FOR_EACH (Step, step, change->steps)
            step->as_root = true;
    return error;
}

Error history_mark_undone(const JournalEntry *entry)
{
    enter_for(entry);
    Error error = journal_mark_undone(entry);
    leave();
    return error;
}

void history_discard(const JournalEntry *entry)
{
    enter_for(entry);
    journal_discard(entry);
    leave();
}

bool history_holds(const char *id)
{
    bool holds = journal_holds(enter(), id);
    leave();
    return holds;
}

static const char *time_of(const JournalEntry *entry)
{
    Change change = {0};
    return history_read(entry, &change) ? "" : change.time;
}

Error history_list(JournalEntries *entries)
{
    JournalEntries own = {0};
    JournalEntries roots = {0};
    Error error = journal_list(enter(), &own);
    leave();
    if (!error && side_callers_state_folder())
        error = journal_list(side_state_folder(), &roots);
    /* Each journal keeps its own order, whatever the clock did. */
    size_t next = 0;
    *entries = (JournalEntries){0};
    FOR_EACH (const JournalEntry, entry, own) {
        while (next < roots.count && strcmp(time_of(&roots.items[next]), time_of(entry)) > 0)
            *LIST_ADD(*entries) = roots.items[next++];
        *LIST_ADD(*entries) = *entry;
    }
    for (; next < roots.count; next++)
        *LIST_ADD(*entries) = roots.items[next];
    return error;
}
