/* A file system in memory. */
#include "tests/fuzz/machine.h"

#include "shared/os/files.h"

#include <string.h>

FakeMachine machine;

void machine_begin(void)
{
    memset(&machine, 0, sizeof machine);
    machine.is_on = true;
}

void machine_end(void)
{
    machine.is_on = false;
}

const char *machine_printed(void)
{
    return buffer_text(&machine.printed);
}

File *machine_file(const char *path)
{
    FOR_EACH (File, file, machine.files)
        if (strcmp(file->path, path) == 0)
            return file;
    return NULL;
}

void machine_add_file(const char *path, Bytes content)
{
    File *file = machine_file(path) ? machine_file(path) : LIST_ADD(machine.files);
    *file = (File){.path = path, .content = content};
}

void machine_add_files(Bytes listing)
{
    for (size_t at = bytes_find(listing, 0, "-- /"); at < listing.size;) {
        size_t end = bytes_find(listing, at, "\n-- /");
        Bytes content = bytes_slice(listing, at + strlen("-- "), end + (end < listing.size));
        const char *heading = take_line(&content);
        const char *path = str_until(heading, " ");
        machine_add_file(path, content);
        machine_file(path)->link = str_behind(heading, " -> ");
        at = end + 1;
    }
}

/* Follows links, and takes "." and ".." out. */
static const char *resolved(const char *path, int links_left)
{
    if (*path == '/' && !strstr(path, "/.") && !strstr(path, "//") && !str_ends(path, "/")) {
        bool meets_link = false;
        FOR_EACH (const File, file, machine.files)
            meets_link |= file->link && str_starts(path, file->path);
        if (!meets_link)
            return path;
    }
    const char *whole = "";
    StrList names = str_split(strlen(path) < 1024 ? path : "too long", "/");
    FOR_EACH (const char *, name, names) {
        if (str_eq(*name, ".."))
            whole = *whole ? str_between(whole, strrchr(whole, '/')) : "";
        else if (!str_eq(*name, "."))
            whole = str_format("%s/%s", whole, *name);
        const File *file = machine_file(whole);
        if (file && file->link && links_left-- > 0)
            whole = resolved(
                *file->link == '/' ? file->link : path_join(path_parent(whole), file->link), 0);
    }
    return whole;
}

const char *machine_path(const char *path)
{
    return resolved(path, 8);
}

OsResult machine_list(const char *path, bool folders_only, StrList *names)
{
    const char *folder = machine_path(path);
    OsCode code = OS_NOT_FOUND;
    FOR_EACH (const File, file, machine.files) {
        const char *below = *path ? str_after(str_after(file->path, folder), "/") : NULL;
        code = below ? OS_OK : code;
        if (names && !str_empty(below) && !strchr("/.", below[below[0] == '.' && below[1]]) &&
            (!folders_only || strchr(below, '/')))
            strlist_add_once(names, str_until(below, "/"));
    }
    return os_result(code);
}
