/* Where glibc's loader looks, and what it loads. */
#include "wsl/loader/glibc.h"

#include "shared/base/version.h"
#include "shared/data/milestones.h"
#include "shared/loader/own_side.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/probe/toolkit_files.h"
#include "wsl/loader/cache.h"
#include "wsl/loader/elf.h"

#include <gnu/libc-version.h>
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
    loader.forces_executable_stack =
        strlist_has(str_split(variable_in(variables, "GLIBC_TUNABLES"), ":"), TUNABLE_FOR_STACK);
    Bytes cache;
    if (file_read("/etc/ld.so.cache", CACHE_LIMIT, &cache).code == OS_OK)
        loader.cache = loader_cache_parse(cache);
    return loader;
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

const char *glibc_version(void)
{
    return str_or(
        header_version("/usr/include/features.h", STRLIST("__GLIBC__", "__GLIBC_MINOR__")),
        gnu_get_libc_version());
}

bool loader_refuses_executable_stack(const Loader *loader)
{
    return !loader->forces_executable_stack &&
           version_compare(glibc_version(), FIRST_GLIBC_THAT_KEEPS_THE_STACK) >= 0;
}

BinaryFile binary_file_read(const char *path)
{
    return elf_read(path);
}

bool binary_file_kernels(const char *path, FatbinReach reach, KernelGroups *groups)
{
    return elf_kernels(path, reach, groups);
}

const char *library_name_here(const char *soname)
{
    return soname;
}
