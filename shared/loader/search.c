#include "shared/loader/search.h"

#include "shared/os/files.h"

#include <string.h>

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
    *LIST_ADD(search->library.files) = (LibraryFile){
        .path = path, .route = route, .is_damaged = binary->head.state == BINARY_DAMAGED};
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
    if (strpbrk(name, "/\\")) {
        if (path_is_absolute(name))
            consider(&search, name, ROUTE_OWN);
        return search.library;
    }
    FOR_EACH (const char *, preload, loader->preloads) {
        const Binary *binary = **preload == '/' ? binary_at(loader->binaries, *preload) : NULL;
        if (binary && str_eq(binary->head.soname, name))
            consider(&search, *preload, ROUTE_PRELOAD);
    }
    if (own.loaded)
        consider(&search, own.loaded, ROUTE_OWN);
    consider_folders(&search, own.before, ROUTE_OWN);
    consider_folders(&search, loader->first_system_folders, ROUTE_SYSTEM);
    if (!own.skips_library_path)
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
