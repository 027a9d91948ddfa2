/* XLA, the compiler in some frameworks, needs libdevice and ptxas while it runs. The folders are
 * those of cuda_root_path.cc in openxla/xla. */
#include "wsl/probe/software.h"

#include "shared/compat/frameworks.h"
#include "shared/compat/toolkit.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "wsl/os/linux.h"

#define LIBDEVICE "nvvm/libdevice/libdevice.10.bc"

static StrList wheel_roots(const PythonFacts *python)
{
    StrList roots = {0};
    FOR_EACH (const char *, site, python->sites)
        FOR_ROWS (CudaWheels, wheels, cuda_wheels)
            strlist_add_once(&roots, str_format("%s/nvidia/%s", *site, wheels->nvcc_folder));
    return roots;
}

static StrList searched_roots(const Surroundings *around, const GpuPackage *descriptor,
                              const Framework *framework)
{
    StrList variables = around->shell->variables;
    const char *flag = str_behind(variable_in(variables, "XLA_FLAGS"), "--xla_gpu_cuda_data_dir=");
    StrList roots = STRLIST(str_replace(str_until(flag, " "), "\"", ""), "/usr/local/cuda",
                            str_format("/usr/local/cuda-%s", framework->cuda));
    FOR_EACH (const char *const, folder, descriptor->xla_folders)
        strlist_add(&roots, path_join(path_parent(framework->folder), *folder));
    FOR_EACH (const char *const, name, descriptor->xla_variables)
        strlist_add(&roots, str_or(variable_in(variables, *name), ""));
    if (RELEASE_HAS(descriptor, framework->version, finds_wheels))
        strlist_extend(&roots, wheel_roots(around->python));
    if (RELEASE_HAS(descriptor, framework->version, xla_searches_environment))
        strlist_extend(&roots, STRLIST("/opt/cuda", around->python->environment.root));
    return roots;
}

static const char *first_holding(StrList roots, StrList names)
{
    FOR_EACH (const char *, root, roots)
        if (**root && first_existing(*root, names))
            return first_existing(*root, names);
    return NULL;
}

void probe_xla_files(const Surroundings *around, const GpuPackage *descriptor, Framework *framework)
{
    StrList searched = searched_roots(around, descriptor, framework);
    StrList others = wheel_roots(around->python);
    strlist_add(&others, around->python->environment.root);
    FOR_EACH (const Toolkit, toolkit, around->toolkits->found)
        strlist_add(&others, str_eq(toolkit->root, "/usr") ? "/usr/lib/cuda" : toolkit->root);

    framework->finds_libdevice = seen_if(first_holding(searched, STRLIST(LIBDEVICE)));
    if (framework->finds_libdevice == SEEN_NO)
        framework->libdevice = str_or(first_holding(others, STRLIST(LIBDEVICE)),
                                      first_holding(others, STRLIST("lib/libdevice.10.bc")));
    framework->finds_ptxas = seen_if(os_find_program("ptxas", around->search_path) ||
                                     first_holding(searched, STRLIST("bin/ptxas")));
    if (framework->finds_ptxas == SEEN_NO)
        framework->ptxas = first_holding(others, STRLIST("bin/ptxas"));
}
