#include "wsl/probe/own_toolkits.h"

#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "shared/steps/journal.h"
#include "wsl/os/linux.h"
#include "wsl/os/sudo.h"

/* Most entries hold whole shell files, and parsing those would cost every status its time. */
static bool may_have_tree(const JournalEntry *entry)
{
    Bytes content = os_map_file(entry->path);
    bool is_named = bytes_find(content, 0, "\"kind\": \"tree\"") < content.size;
    os_unmap_file(content);
    return is_named;
}

static void add_trees(const char *state_folder, StrList *folders)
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

StrList own_toolkit_folders(StrList variables)
{
    /* A command that Windows has started lacks the shell's variables until it takes them on. */
    const char *usual = state_folder_of(NULL, user_home());
    const char *chosen = state_folder_of(variable_in(variables, "XDG_STATE_HOME"), user_home());
    StrList folders = {0};
    if (chosen)
        add_trees(chosen, &folders);
    if (usual && !str_eq(usual, chosen))
        add_trees(usual, &folders);
    return folders;
}
