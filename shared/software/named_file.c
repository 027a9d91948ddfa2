#include "shared/software/named_file.h"

#include "shared/binary/pe.h"
#include "shared/loader/own_side.h"
#include "shared/os/files.h"
#include "shared/os/home.h"

const char *named_file_path(const char *typed, const char *search_path)
{
    const char *path = full_path_of_typed(typed);
    if (file_exists(path) || !str_eq(path_name(typed), typed))
        return path;
    StrList folders = path_list_items(search_path);
    FOR_EACH (const char *, folder, folders) {
        const char *file = path_join(*folder, typed);
        if (path_is_absolute(file) && (file_is_executable(file) || file_is_for_windows(file)))
            return file;
    }
    return path;
}

/* A pipe has no size, and must not be opened. */
static Bytes start_of(const char *path)
{
    Bytes start = bytes_of("");
    if (file_size(path) > 0 && !folder_exists(path))
        os_read_past(path, 0, &start);
    return start;
}

bool file_is_for_windows(const char *path)
{
    return pe_is_meant(start_of(path));
}

static BinaryFile read_either_kind(const char *path)
{
    if (!file_is_for_windows(path))
        return binary_file_read(path);
    Bytes content = os_map_file(path);
    BinaryFile file = pe_read(content);
    os_unmap_file(content);
    return file;
}

Error why_no_binary(const char *path)
{
    OsFileInfo info;
    OsResult result = os_file_info(path, &info);
    if (!result.code && (info.is_folder || info.is_special))
        return str_format(TR("%s is no file. Name a program or a library."), path);
    Bytes start;
    if (result.code || (result = os_read_past(path, 0, &start)).code)
        return cannot_read(path, result);
    BinaryFile file = read_either_kind(path);
    if (file.state == BINARY_FOREIGN)
        return str_format(TR("%s is built for another processor than x86-64."), path);
    if (file.state == BINARY_USABLE)
        return file.is_garbled ? str_format(TR("%s is cut or garbled, so nothing is known of it. "
                                               "Download or copy it again."),
                                            path)
                               : NULL;
    if (str_starts(start.data, "#!"))
        return str_format(TR("%s is a script. Name the program or library that it starts; a Python "
                             "environment is judged by wslcuda status."),
                          path);
    return str_format(TR("%s is no program or library."), path);
}
