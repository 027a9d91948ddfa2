#include "shared/os/files.h"

#include "shared/base/unicode.h"

#include <string.h>
#include <time.h>

enum { ID_BYTES = 16 };

bool is_cache_of_python(const char *path)
{
    return str_contains(path, "__pycache__/") && str_ends(path, ".pyc");
}

bool file_exists(const char *path)
{
    OsFileInfo info;
    return os_file_info(path, &info).code == OS_OK;
}

bool file_is_executable(const char *path)
{
    OsFileInfo info;
    return os_file_info(path, &info).code == OS_OK && info.is_executable && !info.is_folder;
}

long long file_size(const char *path)
{
    OsFileInfo info;
    return os_file_info(path, &info).code ? 0 : info.size;
}

bool folder_exists(const char *path)
{
    OsFileInfo info;
    return os_file_info(path, &info).code == OS_OK && info.is_folder;
}

bool file_is_same(const char *a, const char *b)
{
    OsFileInfo first;
    OsFileInfo second;
    return os_file_info(a, &first).code == OS_OK && os_file_info(b, &second).code == OS_OK &&
           first.index != 0 && first.index == second.index && first.volume == second.volume;
}

OsResult file_read(const char *path, size_t limit, Bytes *content)
{
    Bytes read;
    OsResult result = os_read_past(path, limit, &read);
    if (!result.code && read.size > limit)
        return os_result(OS_TOO_LARGE);
    if (!result.code)
        *content = read;
    return result;
}

const char *file_text(const char *path)
{
    Bytes content;
    return file_read(path, FILE_LIMIT, &content).code ? NULL : unicode_decode_file(content);
}

Error file_text_or_error(const char *path, const char **text)
{
    Bytes content;
    OsResult result = file_read(path, FILE_LIMIT, &content);
    *text = result.code ? NULL : unicode_decode_file(content);
    return result.code == OS_NOT_FOUND ? NULL : cannot_read(path, result);
}

const char *file_start(const char *path, size_t size)
{
    Bytes content;
    return os_read_past(path, size, &content).code ? NULL : unicode_decode_file(content);
}

const char *first_existing(const char *folder, StrList names)
{
    FOR_EACH (const char *, name, names)
        if (file_exists(path_join(folder, *name)))
            return path_join(folder, *name);
    return NULL;
}

StrList folder_names(const char *path)
{
    StrList names = {0};
    os_list_folder(path, &names);
    strlist_sort(&names);
    return names;
}

static void add_files(const char *root, const char *folder, StrList *files)
{
    StrList names = folder_names(path_join(root, folder));
    /* The listing tells most files from folders, which saves a look at each. */
    StrList folders = os_subfolder_names(path_join(root, folder));
    FOR_EACH (const char *, name, names) {
        const char *path = *folder ? str_format("%s/%s", folder, *name) : *name;
        if (strlist_has(folders, *name) && !os_is_link(path_join(root, path)) &&
            folder_exists(path_join(root, path)))
            add_files(root, path, files);
        else
            strlist_add(files, path);
    }
}

StrList files_below(const char *root)
{
    StrList files = {0};
    add_files(root, "", &files);
    return files;
}

OsResult folder_make_all(const char *path)
{
    if (folder_exists(path))
        return os_result(OS_OK);
    const char *parent = path_parent(path);
    OsResult result = *parent ? folder_make_all(parent) : os_result(OS_OK);
    return result.code ? result : os_make_folder(path);
}

Error cannot_read(const char *path, OsResult result)
{
    return result.code ? str_format(TR("%s cannot be read: %s."), path, result.text) : NULL;
}

Error cannot_write(const char *path, OsResult result)
{
    return result.code ? str_format(TR("%s cannot be written: %s."), path, result.text) : NULL;
}

Error cannot_make(const char *path, OsResult result)
{
    return result.code ? str_format(TR("%s cannot be made: %s."), path, result.text) : NULL;
}

Error cannot_remove(const char *path, OsResult result)
{
    return result.code ? str_format(TR("%s cannot be removed: %s."), path, result.text) : NULL;
}

OsResult os_result(OsCode code)
{
    switch (code) {
    case OS_NOT_FOUND:
        return (OsResult){code, TR("it does not exist")};
    case OS_NOT_A_FILE:
        return (OsResult){code, TR("it is not an ordinary file")};
    case OS_TOO_LARGE:
        return (OsResult){code, TR("it is far too large for a file of this kind")};
    case OS_READ_ONLY:
        return (OsResult){code, TR("it is marked read-only")};
    case OS_DENIED:
        return (OsResult){code, TR("permission is denied")};
    case OS_IN_USE:
        return (OsResult){code, TR("another program is using it")};
    case OS_DISK_FULL:
    case OS_FAILED:
        return (OsResult){code, TR("the system reported an error")};
    default:
        return (OsResult){OS_OK, NULL};
    }
}

const char *random_id(void)
{
    char bytes[ID_BYTES];
    os_random(bytes, sizeof bytes);
    return bytes_to_hex((Bytes){bytes, sizeof bytes});
}

bool is_random_id(const char *text)
{
    Bytes bytes;
    return text && bytes_from_hex(text, &bytes) && bytes.size == ID_BYTES;
}

const char *time_stamp(void)
{
    time_t now = (time_t)os_unix_time();
    const struct tm *utc = gmtime(&now);
    char text[32] = "1970-01-01T00:00:00Z";
    if (utc)
        strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", utc);
    return mem_copy(text, strlen(text));
}
