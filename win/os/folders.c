#include "win/os/win32.h"

#include "shared/os/files.h"
#include "shared/os/read_errors.h"

/* Not a junction or a link. */
static bool is_real_folder(DWORD attributes)
{
    return (attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) ==
           FILE_ATTRIBUTE_DIRECTORY;
}

OsResult os_make_folder(const char *path)
{
    OsResult result = result_of_call(CreateDirectoryW(wide_path(path), NULL));
    return result.code && folder_exists(path) ? os_result(OS_OK) : result;
}

OsResult os_remove_folder(const char *path)
{
    return result_of_call(RemoveDirectoryW(wide_path(path)));
}

void os_make_private(const char *path)
{
    /* A profile folder is private already. */
    (void)path;
}

static OsResult list_folder(const char *path, bool folders_only, StrList *names)
{
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide_path(path_join(path, "*")), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return read_error_note(LOOK_INTO_FOLDER, path, result_of_call(FALSE));
    do {
        const char *name = from_wide(entry.cFileName);
        if (!str_eq(name, ".") && !str_eq(name, "..") &&
            (!folders_only || is_real_folder(entry.dwFileAttributes)))
            strlist_add(names, name);
    } while (FindNextFileW(search, &entry));
    OsResult result = result_of_call(GetLastError() == ERROR_NO_MORE_FILES);
    FindClose(search);
    return read_error_note(LOOK_INTO_FOLDER, path, result);
}

OsResult os_list_folder(const char *path, StrList *names)
{
    return list_folder(path, false, names);
}

StrList os_subfolder_names(const char *path)
{
    StrList names = {0};
    list_folder(path, true, &names);
    strlist_sort(&names);
    return names;
}

OsResult os_remove_tree(const char *path)
{
    DWORD attributes = GetFileAttributesW(wide_path(path));
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return result_of_call(FALSE);
    if (attributes & FILE_ATTRIBUTE_READONLY)
        SetFileAttributesW(wide_path(path), attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
    if (!(attributes & FILE_ATTRIBUTE_DIRECTORY))
        return os_remove_file(path);
    StrList names = {0};
    OsResult first = is_real_folder(attributes) ? os_list_folder(path, &names) : os_result(OS_OK);
    FOR_EACH (const char *, name, names) {
        OsResult result = os_remove_tree(path_join(path, *name));
        if (!first.code)
            first = result;
    }
    return first.code ? first : os_remove_folder(path);
}
