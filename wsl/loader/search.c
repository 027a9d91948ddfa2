#include "wsl/loader/search.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "wsl/loader/elf.h"
#include "wsl/os/linux.h"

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
    Loader loader = {.binaries = binaries_open(NULL),
                     .preloads = str_split(variable_in(variables, "LD_PRELOAD"), ": "),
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

LibraryFile library_file_at(const Loader *loader, const char *path, LoadRoute route)
{
    const char *target = str_or(file_cache_real_path(loader->binaries->cache, path), path);
    return (LibraryFile){.path = path,
                         .target = target,
                         .route = route,
                         .version = str_behind(path_name(target), ".so."),
                         .is_stub = str_contains(target, "/stubs/")};
}

typedef struct {
    const Loader *loader;
    bool stops_at_first;
    Library library;
} Search;

static bool is_over(const Search *search)
{
    return search->stops_at_first && search->library.files.count > 0;
}

static void consider(Search *search, const char *path, LoadRoute route)
{
    Binaries *binaries = search->loader->binaries;
    const Binary *binary = is_over(search) ? NULL : binary_at(binaries, path);
    if (!binary)
        return;
    FOR_EACH (const LibraryFile, known, search->library.files)
        if (binary_at(binaries, known->path) == binary)
            return;
    *LIST_ADD(search->library.files) =
        (LibraryFile){.path = path, .route = route, .is_damaged = binary->elf.state == ELF_DAMAGED};
}

static void consider_folders(Search *search, StrList folders, LoadRoute route)
{
    for (size_t i = 0; i < folders.count && !is_over(search); i++)
        consider(search, path_join(folders.items[i], search->library.name), route);
}

static Library search_for(const Loader *loader, const char *name, OwnFolders own,
                          bool stops_at_first)
{
    Search search = {loader, stops_at_first, {.name = name}};
    if (strchr(name, '/')) {
        if (*name == '/')
            consider(&search, name, ROUTE_OWN);
        return search.library;
    }
    FOR_EACH (const char *, preload, loader->preloads) {
        const Binary *binary = **preload == '/' ? binary_at(loader->binaries, *preload) : NULL;
        if (binary && str_eq(binary->elf.soname, name))
            consider(&search, *preload, ROUTE_PRELOAD);
    }
    if (own.loaded)
        consider(&search, own.loaded, ROUTE_OWN);
    consider_folders(&search, own.before, ROUTE_OWN);
    consider_folders(&search, loader->library_path, ROUTE_LIBRARY_PATH);
    consider_folders(&search, own.after, ROUTE_OWN);
    for (size_t i = 0; i < loader->cache.entries.count && !is_over(&search); i++)
        if (strcmp(loader->cache.entries.items[i].name, name) == 0)
            consider(&search, loader->cache.entries.items[i].path, ROUTE_CACHE);
    consider_folders(&search, loader->system_folders, ROUTE_SYSTEM);
    consider_folders(&search, own.last, ROUTE_OWN);
    return search.library;
}

const char *loader_find(const Loader *loader, const char *name, OwnFolders own)
{
    Library library = search_for(loader, name, own, true);
    return library.files.count > 0 ? library.files.items[0].path : NULL;
}

Library loader_resolve(const Loader *loader, const char *name, OwnFolders own)
{
    Library library = search_for(loader, name, own, false);
    FOR_EACH (LibraryFile, file, library.files) {
        bool is_damaged = file->is_damaged;
        *file = library_file_at(loader, file->path, file->route);
        file->is_damaged = is_damaged;
    }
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
