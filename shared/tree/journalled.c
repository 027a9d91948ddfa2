#include "shared/tree/journalled.h"

#include "shared/os/os.h"
#include "shared/steps/journal.h"

/* Most entries hold whole shell files, and parsing those would cost every status its time. */
static bool may_have_tree(const JournalEntry *entry)
{
    Bytes content = os_map_file(entry->path);
    bool is_named = bytes_find(content, 0, "\"kind\": \"tree\"") < content.size;
    os_unmap_file(content);
    return is_named;
}

void add_journalled_trees(const char *state_folder, StrList *folders)
{
    JournalEntries entries = {0};
    journal_list(state_folder, &entries);
    FOR_EACH (const JournalEntry, entry, entries) {
        Change change;
        if (entry->undone || !may_have_tree(entry) || journal_read(entry, &change))
            continue;
        FOR_EACH (const Step, step, change.steps)
            if (step->kind == STEP_TREE)
                strlist_add_once(folders, step->path);
    }
}
