#include "wsl/loader/search.h"

#include "shared/os/files.h"
#include "wsl/loader/elf.h"
#include "wsl/os/linux.h"
#include "wsl/os/variables.h"

#include <string.h>

#define MULTIARCH "/usr/lib/x86_64-linux-gnu"

enum { CACHE_LIMIT = 16 << 20 };

/* An empty item means the current folder, and other relative ones start there. */
static StrList folders_of(const char *list, const char *folder)
{
    StrList folders = {0};
    while (!str_empty(list)) {
        const char *item = str_until(list, ":;");
        list += strlen(item);
        if (*item == '/')
            strlist_add_once(&folders, item);
        else if (folder)
            strlist_add_once(&folders, path_join(folder, item));
        if (*list && !*++list && folder)
            strlist_add_once(&folders, folder);
    }
    return folders;
}

Loader loader_for(StrList variables, const char *folder)
{
    Loader loader = {.preloads = str_split(variable_in(variables, "LD_PRELOAD"), ": "),
                     .library_path = folders_of(variable_in(variables, "LD_LIBRARY_PATH"), folder),
                     .system_folders = folder_exists(MULTIARCH)
                                           ? STRLIST("/lib/x86_64-linux-gnu", MULTIARCH)
                                           : STRLIST("/lib64", "/usr/lib64")};
    strlist_extend(&loader.system_folders, STRLIST("/lib", "/usr/lib"));
    strlist_extend(&loader.preloads, str_split(file_text("/etc/ld.so.preload"), ": \t\n"));
    Bytes cache;
    if (file_read("/etc/ld.so.cache", CACHE_LIMIT, &cache).code == OS_OK)
        loader.cache = loader_cache_parse(cache);
    return loader;
}

static StrList expand_origin(const char *list, const char *path)
{
    StrList items = str_split(list, ":");
    StrList folders = {0};
    FOR_EACH (const char *, item, items) {
        const char *rest = str_after(*item, "$ORIGIN");
        if (!rest)
            rest = str_after(*item, "${ORIGIN}");
        const char *folder = rest ? str_format("%s%s", path_parent(path), rest) : *item;
        if (*folder == '/' && folder_exists(folder))
            strlist_add_once(&folders, str_or(real_path(folder), folder));
    }
    return folders;
}

OwnFolders own_folders_of(const char *path, OwnFolders inherited)
{
    ElfFile elf = elf_read(path);
    if (elf.runpath)
        return (OwnFolders){.after = expand_origin(elf.runpath, path)};
    OwnFolders own = {.before = expand_origin(elf.rpath, path)};
    strlist_extend(&own.before, inherited.before);
    return own;
}

LibraryFile library_file_at(const char *path, LoadRoute route)
{
    const char *target = str_or(real_path(path), path);
    return (LibraryFile){.path = path,
                         .target = target,
                         .route = route,
                         .version = str_behind(path_name(target), ".so."),
                         .is_stub = str_contains(target, "/stubs/")};
}

static void consider(Library *library, const char *path, LoadRoute route)
{
    ElfState state = elf_state(path);
    if (state == ELF_ABSENT || state == ELF_FOREIGN)
        return;
    FOR_EACH (const LibraryFile, known, library->files)
        if (file_is_same(known->path, path))
            return;
    LibraryFile *file = LIST_ADD(library->files);
    *file = library_file_at(path, route);
    file->is_damaged = state == ELF_DAMAGED;
}

static void consider_folders(Library *library, StrList folders, LoadRoute route)
{
    FOR_EACH (const char *, folder, folders)
        consider(library, path_join(*folder, library->name), route);
}

Library loader_resolve(const Loader *loader, const char *name, OwnFolders own)
{
    Library library = {.name = name};
    FOR_EACH (const char *, preload, loader->preloads)
        if (**preload == '/' && str_eq(elf_read(*preload).soname, name))
            consider(&library, *preload, ROUTE_PRELOAD);
    consider_folders(&library, own.before, ROUTE_OWN);
    consider_folders(&library, loader->library_path, ROUTE_LIBRARY_PATH);
    consider_folders(&library, own.after, ROUTE_OWN);
    FOR_EACH (const CacheEntry, entry, loader->cache.entries)
        if (strcmp(entry->name, name) == 0)
            consider(&library, entry->path, ROUTE_CACHE);
    consider_folders(&library, loader->system_folders, ROUTE_SYSTEM);
    return library;
}

static bool has_any_prefix(const char *name, StrList prefixes)
{
    FOR_EACH (const char *, prefix, prefixes)
        if (str_starts(name, *prefix))
            return true;
    return false;
}

StrList loader_sonames(const Loader *loader, StrList prefixes)
{
    StrList sonames = {0};
    FOR_EACH (const CacheEntry, entry, loader->cache.entries)
        if (has_any_prefix(entry->name, prefixes))
            strlist_add_once(&sonames, entry->name);
    FOR_EACH (const char *, folder, loader->library_path) {
        StrList names = {0};
        os_list_folder(*folder, &names);
        FOR_EACH (const char *, name, names)
            if (has_any_prefix(*name, prefixes) &&
                str_eq(elf_read(path_join(*folder, *name)).soname, *name))
                strlist_add_once(&sonames, *name);
    }
    strlist_sort(&sonames);
    return sonames;
}
