#include "shared/recovery/known_folders.h"

#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/os/working_files.h"

#define DRIVE "drive "

static const char *list_file(const char *home)
{
    return path_join(path_join(home, "profiles"), "environments.txt");
}

static StrList lines_of(const char *home)
{
    return str_split(file_text_noting_errors(list_file(home)), "\r\n");
}

KnownFolders known_folders(const char *home)
{
    KnownFolders known = {0};
    StrList lines = lines_of(home);
    FOR_EACH (const char *, line, lines) {
        if (str_starts(*line, DRIVE))
            strlist_add(&known.drives, str_after(*line, DRIVE));
        else if (**line == '/' || str_starts(*line, "~/"))
            strlist_add(&known.folders, *line);
    }
    return known;
}

StrList inventory_folders(const Inventory *inventory)
{
    StrList folders = {0};
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        if (!str_empty(toolkit->folder))
            strlist_add(&folders, toolkit->folder);
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        strlist_add(&folders, environment->folder);
    return folders;
}

/* Returns NULL if the list needs no change. */
static const char *updated_text(const char *home, const Inventory *inventory, StrList dropped)
{
    StrList before = lines_of(home);
    StrList after = {0};
    FOR_EACH (const char *, line, before)
        if (!strlist_has(dropped, *line))
            strlist_add(&after, *line);
    StrList added = inventory_folders(inventory);
    FOR_EACH (const char *, drive, inventory->drives)
        strlist_add(&added, str_format(DRIVE "%s", *drive));
    FOR_EACH (const char *, line, added)
        if (!str_has_control(*line))
            strlist_add_once(&after, *line);
    const char *text = str_join(after, "\n");
    return str_eq(text, str_join(before, "\n")) ? NULL : text;
}

static Error rewrite(const char *home, const Inventory *inventory, StrList dropped)
{
    size_t read_errors_before = read_error_count();
    const char *text = updated_text(home, inventory, dropped);
    if (!text || read_error_since(read_errors_before))
        return read_error_since(read_errors_before);
    OsResult result = os_write_file(list_file(home), bytes_of(text), OS_WRITE_DURABLE);
    remove_old_temporaries_near(list_file(home));
    return cannot_write(path_parent(list_file(home)), result);
}

Error known_folders_update(const char *home, const Inventory *inventory, StrList dropped)
{
    /* Taking the claim once more clears one that could not be removed. */
    if (!updated_text(home, inventory, dropped) && !file_exists(claim_on(list_file(home))))
        return NULL;
    /* A status takes no lock. */
    folder_make_all(path_parent(list_file(home)));
    bool has_claim = claim_file(list_file(home));
    Error error = rewrite(home, inventory, dropped);
    if (has_claim)
        os_remove_file(claim_on(list_file(home)));
    return error;
}
