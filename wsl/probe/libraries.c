#include "wsl/probe/software.h"

#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/settings/settings.h"
#include "shared/side.h"
#include "wsl/loader/cache.h"
#include "wsl/loader/glibc.h"
#include "wsl/os/linux.h"
#include "wsl/probe/blame.h"
#include "wsl/probe/dpkg.h"

static const char *toolkit_holding(const ToolkitFacts *toolkits, const char *path)
{
    FOR_EACH (const Toolkit, toolkit, toolkits->found) {
        const char *folder =
            path_relative(toolkit->root, path) ? path_parent(str_after(path, toolkit->root)) : "";
        if (strlist_has(
                STRLIST("/lib", "/lib64", "/targets/x86_64-linux/lib", "/lib/x86_64-linux-gnu"),
                folder))
            return toolkit->version;
    }
    return NULL;
}

void describe_by_system(Surroundings *around, LibraryFile *file)
{
    if (!file->package)
        file->package = dpkg_owner(file->target);
    file->toolkit = toolkit_holding(around->toolkits, file->target);
    if (file->route == ROUTE_CACHE)
        file->origin = loader_conf_origin(path_parent(file->path));
}

void add_unnamed_needs(Surroundings *around, Libraries *libraries)
{
    (void)around;
    (void)libraries;
}

void find_lines_behind(const DistroFacts *facts, Libraries libraries)
{
    blame_lines_of_libraries(facts, libraries, SHELL_OF_CALLER,
                             settings_load(side_state_folder()).probe_timeout);
}

Library resolve_library(Surroundings *around, const char *name, OwnFolders own)
{
    Library library = loader_resolve(&around->loader, name, own);
    FOR_EACH (LibraryFile, file, library.files)
        describe_library_file(around, file);
    return library;
}

LoaderFacts probe_loader(Surroundings *around)
{
    LoaderFacts facts = {.cache_read = seen_if(around->loader.cache.is_valid),
                         .smi = os_real_path(os_find_program("nvidia-smi", around->search_path))};
    facts.smi_package = facts.smi ? dpkg_owner(facts.smi) : NULL;
    StrList names = STRLIST("libcuda.so.1", "libcuda.so", "libnvidia-ml.so.1");
    strlist_extend(&names, loader_sonames(&around->loader, STRLIST("libcudart.so.", "libcublas.so.",
                                                                   "libcudnn.so.", "libnccl.so.")));
    FOR_EACH (const char *, name, names) {
        Library library = resolve_library(around, *name, (OwnFolders){0});
        *LIST_ADD(facts.libraries) = library;
    }
    Packages packages = dpkg_packages();
    FOR_EACH (const Package, package, packages) {
        if (is_driver_package(package->name))
            strlist_add_once(&facts.driver_packages, package->name);
        else if (str_eq(package->name, "nvidia-cuda-toolkit"))
            strlist_add(&facts.needing_driver, package->name);
    }
    return facts;
}
