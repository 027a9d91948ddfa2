/* The part of files.h that only works on text. A path of Windows is read as one on either side,
 * since its facts are judged on both. */
#include "shared/os/files.h"

#include <string.h>

bool path_is_windows_absolute(const char *path)
{
    return str_starts(path, "\\\\") ||
           (char_is_letter(path[0]) && path[1] == ':' && (path[2] == '\\' || path[2] == '/'));
}

bool path_is_absolute(const char *path)
{
    return os_path_separator == '/' ? *path == '/' : path_is_windows_absolute(path);
}

static bool is_of_windows(const char *path)
{
    return path_is_windows_absolute(path) || (os_path_separator == '\\' && strpbrk(path, "\\:"));
}

static bool is_separator(char c, bool of_windows)
{
    return c == '/' || (c == '\\' && of_windows);
}

const char *path_join(const char *folder, const char *name)
{
    bool of_windows = is_of_windows(folder);
    size_t length = strlen(folder);
    size_t name_size = strlen(name) + 1;
    char *path = memcpy(mem_alloc(length + 1 + name_size), folder, length);
    if (length == 0 || !is_separator(folder[length - 1], of_windows))
        path[length++] = of_windows ? '\\' : '/';
    memcpy(path + length, name, name_size);
    for (char *slash = path + length; of_windows && (slash = strchr(slash, '/'));)
        *slash = '\\';
    return path;
}

const char *path_name(const char *path)
{
    bool of_windows = is_of_windows(path);
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1], of_windows))
        name--;
    return name;
}

const char *path_parent(const char *path)
{
    bool of_windows = is_of_windows(path);
    const char *end = path + strlen(path);
    while (end > path && is_separator(end[-1], of_windows))
        end--;
    while (end > path && !is_separator(end[-1], of_windows))
        end--;
    bool is_root = end == path + 1 || (end == path + 3 && path[1] == ':');
    return str_between(path, end == path || is_root ? end : end - 1);
}

const char *path_with_slashes(const char *path)
{
    return path && is_of_windows(path) ? str_replace(path, "\\", "/") : path;
}

const char *path_relative(const char *folder, const char *path)
{
    if (str_empty(folder) || str_empty(path))
        return NULL;
    const char *start = path_with_slashes(path_join(folder, ""));
    path = path_with_slashes(path_join(path, ""));
    bool is_below = is_of_windows(folder) ? str_starts(str_lower(path), str_lower(start))
                                          : str_starts(path, start);
    return is_below ? str_join(str_split(path + strlen(start), "/"), "/") : NULL;
}

StrList path_list_items(const char *list)
{
    if (os_path_separator == '/')
        return str_split(list, ":");
    return str_split(str_replace(str_or(list, ""), "\"", ""), ";");
}

const char *path_list_text(StrList items)
{
    return str_join(items, os_path_separator == '/' ? ":" : ";");
}
