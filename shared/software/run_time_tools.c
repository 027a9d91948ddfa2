/* Looks for compilers where the packages that start them do. */
#include "shared/software/software.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/facts/described_package.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/scan/own_side.h"

static const DescribedPackage *user_of(const PackageRecords *records, const char *tool)
{
    FOR_EACH (const DescribedPackage, package, records->described)
        if (described_tool(package, tool) && !described_is_incidental(package))
            return package;
    return NULL;
}

/* An activation that could not be followed may put more on PATH. */
Seen seen_on_path(const Surroundings *around, bool is_found)
{
    return !is_found && around->python->activation_unclear ? SEEN_UNKNOWN : seen_if(is_found);
}

bool has_program(const Surroundings *around, const char *name)
{
    return str_contains(name, "/") ? file_is_executable(name)
                                   : os_find_program(name, around->search_path) != NULL;
}

/* Each of the names may be a pattern. */
static const Package *first_package_of(Packages packages, StrList names)
{
    FOR_EACH (const char *, name, names) {
        FOR_EACH (const Package, package, packages)
            if (pattern_matches(*name, package->name))
                return package;
    }
    return NULL;
}

static bool has_nvvm(const char *folder)
{
    StrList names = folder_names(folder);
    return strlist_find_start(names, "libnvvm.so") || strlist_find_start(names, "nvvm64_");
}

static bool library_path_has_nvvm(const Surroundings *around)
{
    FOR_EACH (const char *, folder, around->loader.library_path)
        if (has_nvvm(*folder))
            return true;
    return false;
}

static const Toolkit *toolkit_with_nvvm(const ToolkitFacts *toolkits)
{
    const ToolkitPointer *named = toolkit_pointer(toolkits, "CUDA_HOME");
    if (!named)
        named = toolkit_pointer(toolkits, "CUDA_PATH");
    const Toolkit *candidates[] = {named ? toolkit_at(toolkits, named->root) : NULL,
                                   toolkit_by_default(toolkits), toolkit_at(toolkits, "/usr")};
    StrList folders = library_folders_of_toolkit();
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        const Toolkit *toolkit = candidates[i];
        FOR_EACH (const char *, folder, folders)
            if (toolkit && str_starts(*folder, "nvvm/") &&
                (has_nvvm(path_join(toolkit->root, *folder)) ||
                 toolkit->layout == LAYOUT_DISTRIBUTION))
                return toolkit;
    }
    return NULL;
}

static Nvvm look_for_nvvm(const Surroundings *around, const DescribedPackage *user)
{
    /* The GPU part that is built into its host knows nothing of wheels. */
    Packages wheels = described_is_host(user) ? (Packages){0} : around->python->packages;
    const Package *package = first_package_of(wheels, STRLIST("nvidia-nvvm", "nvidia-cuda-nvcc-*"));
    if (!package)
        package = first_package_of(
            around->conda, STRLIST("cuda-nvvm-impl", "cuda-nvcc-impl", "cuda-nvcc", "cudatoolkit"));
    const Toolkit *toolkit = toolkit_with_nvvm(around->toolkits);
    Nvvm nvvm = {.present = seen_if(package || toolkit)};
    if (package) {
        nvvm.package = *package;
        nvvm.cuda = version_major_minor(package->version);
    } else if (toolkit) {
        nvvm.toolkit = toolkit->root;
        nvvm.cuda = toolkit->version;
    } else if (library_path_has_nvvm(around)) {
        nvvm.present = SEEN_YES;
    }
    const Package *linker = first_package_of(wheels, STRLIST("nvidia-nvjitlink*"));
    if (!linker)
        linker = package_find(around->conda, "libnvjitlink");
    if (linker)
        nvvm.linker_cuda = version_major_minor(linker->version);
    else if (toolkit && cuda_soname("nvJitLink", toolkit->version))
        nvvm.linker_cuda = toolkit->version;
    return nvvm;
}

static const char *cuda_extension_in(const char *folder)
{
    enum { ENOUGH = 100000 };
    const char *setup = folder ? path_join(folder, "setup.py") : NULL;
    return setup && str_contains(file_start(setup, ENOUGH), "CUDAExtension") ? setup : NULL;
}

RunTimeTools probe_run_time_tools(const Surroundings *around)
{
    const PackageRecords *records = &around->python->records;
    RunTimeTools tools = {0};
    if (!around->shell->known)
        return tools;
    tools.cuda_extension = cuda_extension_in(around->shell->folder);
    if (user_of(records, "c_compiler") || tools.cuda_extension)
        probe_c_tools(around, &tools);
    if (user_of(records, "ninja"))
        tools.ninja = seen_on_path(around, has_program(around, "ninja"));
    const DescribedPackage *user = user_of(records, "nvvm");
    if (user)
        tools.nvvm = look_for_nvvm(around, user);
    return tools;
}
