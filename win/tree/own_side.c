#include "shared/tree/own_side.h"

#include "shared/os/files.h"
#include "win/os/win32.h"

enum { MOST_TRIES = 10, RETRY_MS = 100 };

/* Nobody may write to a DLL or program that is loaded, although it is not open. */
static bool is_held(const char *path)
{
    HANDLE file = CreateFileW(wide_path(path), FILE_WRITE_DATA, 0, NULL, OPEN_EXISTING,
                              FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION ||
               GetLastError() == ERROR_USER_MAPPED_FILE;
    CloseHandle(file);
    return false;
}

static StrList held_among(const char *folder, StrList files)
{
    StrList held = {0};
    FOR_EACH (const char *, file, files)
        if (is_held(path_join(folder, *file)))
            strlist_add(&held, *file);
    return held;
}

Error side_refuse_files_in_use(const char *folder)
{
    StrList held = held_among(folder, files_below(folder));
    /* A virus scanner or an indexer lets go again. */
    for (int tries = 1; held.count > 0 && tries < MOST_TRIES; tries++) {
        Sleep(RETRY_MS);
        held = held_among(folder, held);
    }
    if (held.count == 0)
        return NULL;
    const char *first = os_absolute_path(path_join(folder, held.items[0]));
    return str_format(
        TR("A program is using %s. Close that program (tasklist /m %s names it), and run the "
           "command again."),
        held.count > 1 ? str_format(TR("%s and %zu more"), first, held.count - 1) : first,
        path_name(first));
}

Error side_copy_as_links(const char *folder, const char *copy)
{
    Error error = cannot_make(copy, os_make_folder(copy));
    StrList folders = os_subfolder_names(folder);
    StrList names = folder_names(folder);
    FOR_EACH (const char *, name, names) {
        const char *from = path_join(folder, *name);
        const char *to = path_join(copy, *name);
        if (error)
            break;
        if (strlist_has(folders, *name))
            error = side_copy_as_links(from, to);
        else
            error = cannot_make(to, link_or_copy(from, to));
    }
    return error;
}

/* Only an administrator can flush a volume, so each file is flushed as it is unpacked. */
OsResult side_flush_folder(const char *folder)
{
    (void)folder;
    return os_result(OS_OK);
}

bool side_exchange_folders(const char *tree, const char *folder, OsResult *result)
{
    (void)tree, (void)folder, (void)result;
    return false;
}

Error side_own_parts(const Step *step, const Staging *staging, const char **parts)
{
    (void)staging;
    *parts = step->source;
    return NULL;
}

/* The zips are laid out as nvcc.profile expects. */
Error side_complete_layout(const Step *step, const char *tree, RecordedPart *part)
{
    (void)step, (void)tree, (void)part;
    return NULL;
}
