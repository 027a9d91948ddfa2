/* Which wheel or package of conda a library comes from. */
#include "shared/software/software.h"

#include "shared/base/version.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/os/files.h"

/* Gives "cudnn" for libcudnn_ops.so.9, and "cublas" for libcublasLt.so.12. */
static const char *component_of(const char *path)
{
    const char *name = path_name(path);
    const CudaLibrary *kind = is_dll_name(name) ? cuda_library_of(name) : NULL;
    const char *stem = str_lower(kind ? kind->stem : str_until(str_after(name, "lib"), "._"));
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
            !path_relative(path_join(package->site, "nvidia"), file->target))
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
    if (!*component || !path_relative(around->python->environment.root, file->target) ||
        str_contains(path_with_slashes(file->target), "/site-packages/") || file->is_stub)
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
    file->package = owner ? owner->name : NULL;
    /* A DLL's name tells no more than its major. */
    if (wheel || (owner && is_dll_name(file->path) && !str_eq(owner->name, "cudatoolkit")))
        file->version = owner->version;
    describe_by_system(around, file);
}
