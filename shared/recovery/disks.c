#include "shared/recovery/disks.h"

#include "shared/os/files.h"

typedef struct {
    Registrations distros;
    StrList found;
} Search;

static void look_in(Search *search, const char *folder, int depth)
{
    const char *disk = path_join(folder, "ext4.vhdx");
    bool is_stray = file_exists(disk);
    FOR_EACH (const Registration, distro, search->distros)
        is_stray = is_stray && !file_is_same(distro->disk_path, disk);
    FOR_EACH (const char *, earlier, search->found)
        is_stray = is_stray && !file_is_same(*earlier, disk);
    if (is_stray)
        strlist_add(&search->found, disk);
    StrList names = depth > 0 ? folder_names(folder) : (StrList){0};
    FOR_EACH (const char *, name, names)
        /* Docker keeps its images in a disk of that name. */
        if (!str_eq_nocase(*name, "Windows") && !str_starts(str_lower(*name), "docker"))
            look_in(search, path_join(folder, *name), depth - 1);
}

StrList find_stray_disks(Registrations distros, StrList roots)
{
    Search search = {.distros = distros};
    const char *local = os_variable("LOCALAPPDATA");
    if (!str_empty(local)) {
        const char *store = path_join(local, "Packages");
        StrList packages = folder_names(store);
        FOR_EACH (const char *, package, packages)
            look_in(&search, path_join(path_join(store, *package), "LocalState"), 0);
        look_in(&search, path_join(local, "wsl"), 1);
    }
    FOR_EACH (const char *, root, roots)
        look_in(&search, *root, 2);
    return search.found;
}
