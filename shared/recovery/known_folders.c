#include "shared/recovery/known_folders.h"

#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/os/working_files.h"
#include "shared/recovery/store.h"

#define LIST_FILE "folders.txt"
#define LIST_OF_FORMAT_1 "environments.txt" /* One for all registrations. */
#define DRIVE "drive "

static void add_list(KnownFolders *known, const char *text)
{
    StrList lines = str_split(text, "\r\n");
    FOR_EACH (const char *, line, lines) {
        if (str_starts(*line, DRIVE))
            strlist_add_once(&known->drives, str_after(*line, DRIVE));
        else if (**line == '/' || str_starts(*line, "~/"))
            strlist_add_once(&known->folders, *line);
    }
}

KnownFolders known_folders(const char *home)
{
    KnownFolders known = {0};
    const char *store = path_join(home, "profiles");
    StrList ids = store_ids(home);
    FOR_EACH (const char *, id, ids)
        add_list(&known, file_text_noting_errors(path_join(path_join(store, *id), LIST_FILE)));
    if (ids.count > 0)
        add_list(&known, file_text_noting_errors(path_join(store, LIST_OF_FORMAT_1)));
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

Error known_folders_write(const char *parent, const Inventory *inventory)
{
    const char *path = path_join(parent, LIST_FILE);
    size_t read_errors_before = read_error_count();
    const char *before = file_text_noting_errors(path);
    KnownFolders known = {0};
    add_list(&known, before);
    /* A drive that is absent now is the very one to remember. */
    FOR_EACH (const char *, drive, inventory->drives)
        strlist_add_once(&known.drives, *drive);
    StrList lines = inventory_folders(inventory);
    FOR_EACH (const char *, drive, known.drives)
        strlist_add(&lines, str_format(DRIVE "%s", *drive));
    Buffer text = {0};
    FOR_EACH (const char *, line, lines)
        if (!str_has_control(*line))
            buffer_add_text(&text, str_format("%s\n", *line));
    if (read_error_since(read_errors_before) || str_eq(before, buffer_text(&text)))
        return read_error_since(read_errors_before);
    OsResult result = os_write_file(path, buffer_bytes(&text), OS_WRITE_DURABLE);
    remove_old_temporaries_near(path);
    return cannot_write(parent, result);
}
