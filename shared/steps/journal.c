#include "shared/steps/journal.h"

#include "shared/base/version.h"
#include "shared/os/files.h"

#include <string.h>

enum { JOURNAL_FORMAT = 1, LOCK_WAIT_MS = 30000, LOCK_RETRY_MS = 20 };

/* The state is in the name, so that even a damaged entry can be passed over. */
#define IN_FORCE ".json"
#define UNDONE ".undone.json"

/* clang-format off */
static const Schema change_schema = SCHEMA(Change,
    TEXT_FIELD(Change, id),
    TEXT_FIELD(Change, time),
    TEXT_FIELD(Change, command),
    RECORDS_FIELD(Change, steps, step_schema));
/* clang-format on */

const char *journal_folder(const char *state_folder)
{
    return path_join(state_folder, "journal");
}

Error journal_lock(const char *state_folder)
{
    const char *folder = journal_folder(state_folder);
    OsResult result = folder_make_all(folder);
    if (result.code)
        return str_format(TR("The journal %s cannot be made: %s. Without it there is no undo."),
                          folder, result.text);
    /* It holds copies of shell files, and those hold secrets. */
    os_make_private(folder);
    const char *path = path_join(folder, "lock");
    long long deadline = os_monotonic_ms() + LOCK_WAIT_MS;
    while ((result = os_try_lock(path)).code == OS_IN_USE && os_monotonic_ms() < deadline)
        os_idle(LOCK_RETRY_MS);
    if (result.code == OS_IN_USE)
        return TR("Another wslcuda is making a change, or waits for an answer. Finish that first.");
    return result.code ? str_format(TR("%s cannot be locked: %s."), path, result.text) : NULL;
}

Error journal_write(const char *path, const json_t *content)
{
    OsResult result = os_write_file(path, bytes_of(json_render(content)), OS_WRITE_DURABLE);
    return result.code
               ? str_format(
                     TR("The journal %s cannot be written: %s. Without it there is no undo."), path,
                     result.text)
               : NULL;
}

Error journal_list(const char *state_folder, JournalEntries *entries)
{
    const char *folder = journal_folder(state_folder);
    StrList names = {0};
    OsResult result = os_list_folder(folder, &names);
    if (result.code && result.code != OS_NOT_FOUND)
        return cannot_read(folder, result);
    strlist_sort(&names);
    for (size_t i = names.count; i-- > 0;) {
        const char *rest = names.items[i];
        long long number = 0;
        if (!str_take_number(&rest, &number) || *rest++ != '-')
            continue;
        const char *id = str_until(rest, ".");
        const char *ending = rest + strlen(id);
        if (is_random_id(id) && (str_eq(ending, IN_FORCE) || str_eq(ending, UNDONE)))
            *LIST_ADD(*entries) =
                (JournalEntry){path_join(folder, names.items[i]), id, str_eq(ending, UNDONE)};
    }
    return NULL;
}

Error journal_add(const char *state_folder, const Change *change, JournalEntry *entry)
{
    JournalEntries entries = {0};
    Error error = journal_list(state_folder, &entries);
    if (error)
        return error;
    long long last = entries.count > 0 ? version_part(path_name(entries.items[0].path), 0) : 0;
    const char *name = str_format("%08lld-%s" IN_FORCE, last + 1, change->id);
    *entry = (JournalEntry){path_join(journal_folder(state_folder), name), change->id, false};
    return journal_write(entry->path, schema_write_stored(&change_schema, JOURNAL_FORMAT, change));
}

Error journal_read(const JournalEntry *entry, Change *change)
{
    Bytes bytes;
    OsResult result = file_read(entry->path, JOURNAL_ENTRY_LIMIT, &bytes);
    Error error = result.code ? str_format(TR("It cannot be read: %s."), result.text)
                              : schema_parse_stored(&change_schema, JOURNAL_FORMAT, bytes, change);
    if (!error)
        steps_upgrade(change->steps);
    if (!error && (change->steps.count == 0 || !str_eq(change->id, entry->id)))
        error = TR("It is incomplete.");
    return error ? str_format(TR("The journal entry %s is unusable. %s"), entry->path, error)
                 : NULL;
}

Error journal_mark_undone(const JournalEntry *entry)
{
    const char *stem = mem_copy(entry->path, strlen(entry->path) - strlen(IN_FORCE));
    OsResult result = os_rename(entry->path, str_format("%s" UNDONE, stem));
    return result.code
               ? str_format(TR("%s cannot be marked as undone: %s."), entry->path, result.text)
               : NULL;
}

void journal_discard(const JournalEntry *entry)
{
    os_remove_file(entry->path);
}

const char *journal_receipt(const char *home, const char *id)
{
    return path_join(path_join(home, "exchange"), str_format("%s.journalled", id));
}

bool journal_holds(const char *state_folder, const char *id)
{
    JournalEntries entries = {0};
    if (journal_list(state_folder, &entries))
        return true;
    FOR_EACH (const JournalEntry, entry, entries)
        if (!entry->undone && str_eq(entry->id, id))
            return true;
    return false;
}
