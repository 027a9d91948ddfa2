#include "wsl/probe/software.h"

#include "shared/base/version.h"
#include "shared/os/files.h"
#include "wsl/os/linux.h"
#include "wsl/probe/dpkg.h"

static bool lies_under(const char *path, const char *folder)
{
    return !str_empty(folder) && str_starts(str_after(path, folder), "/");
}

static const char *toolkit_holding(const ToolkitFacts *toolkits, const char *path)
{
    FOR_EACH (const Toolkit, toolkit, toolkits->found) {
        const char *folder =
            lies_under(path, toolkit->root) ? path_parent(str_after(path, toolkit->root)) : "";
        if (strlist_has(
                STRLIST("/lib", "/lib64", "/targets/x86_64-linux/lib", "/lib/x86_64-linux-gnu"),
                folder))
            return toolkit->version;
    }
    return NULL;
}

/* Gives "cudnn" for libcudnn_ops.so.9, and "cublas" for libcublasLt.so.12. */
static const char *component_of(const char *path)
{
    const char *stem = str_lower(str_until(str_after(path_name(path), "lib"), "._"));
    return str_eq(stem, "cublaslt") ? "cublas" : stem;
}

static const Package *owning_wheel(const PythonFacts *python, const LibraryFile *file)
{
    const char *component = component_of(file->path);
    const char *name =
        str_format("nvidia-%s", str_eq(component, "cudart") ? "cuda-runtime" : component);
    const Package *owner = NULL;
    FOR_EACH (const Package, package, python->packages) {
        const char *ending = str_after(package->name, name);
        if (!ending || (*ending && !version_is_valid(str_after(ending, "-cu"))) ||
            !lies_under(file->target, path_join(package->site, "nvidia")))
            continue;
        /* Wheels for two CUDA majors can share one folder. */
        if (!owner || version_part(package->version, 0) == version_part(file->version, 0))
            owner = package;
    }
    return owner;
}

static const Package *owning_conda_package(const Surroundings *around, const LibraryFile *file)
{
    const char *component = component_of(file->path);
    StrList names = STRLIST(str_format("lib%s", component), str_format("cuda-%s", component),
                            component, "cudatoolkit");
    if (!lies_under(file->target, around->python->environment.root) ||
        str_contains(file->target, "/site-packages/") || file->is_stub)
        return NULL;
    FOR_EACH (const char *, name, names)
        if (package_find(around->conda, *name))
            return package_find(around->conda, *name);
    return NULL;
}

void describe_library_file(Surroundings *around, LibraryFile *file)
{
    const Package *wheel = owning_wheel(around->python, file);
    const Package *owner = wheel ? wheel : owning_conda_package(around, file);
    file->package = owner ? owner->name : dpkg_owner(file->target);
    if (wheel)
        file->version = wheel->version;
    file->toolkit = toolkit_holding(around->toolkits, file->target);
    if (file->route == ROUTE_CACHE)
        file->origin = loader_conf_origin(path_parent(file->path));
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
