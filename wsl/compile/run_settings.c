#include "wsl/compile/run_settings.h"

#include "shared/base/size.h"
#include "shared/base/version.h"
#include "shared/checks/software/software.h"
#include "shared/compat/toolkit.h"
#include "shared/compile/choices.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/probe/toolkit_files.h"
#include "wsl/compile/machine.h"
#include "wsl/os/linux.h"
#include "wsl/probe/software.h"

/* Rules of thumb. Kernels such as flash-attention's take several times what ordinary ones do. */
#define BYTES_PER_JOB (3 * GIB)
#define BYTES_PER_EXTENSION_JOB (8 * GIB)

typedef struct {
    RunSettings *settings;
    const DistroFacts *distro;
    const HostFacts *host;
    const Framework *framework; /* The one built for CUDA; may be NULL. */
    const char *framework_name;
    const Toolkit *toolkit;
} Draft;

static void force(Draft *draft, const char *name, const char *value)
{
    RunSettings *settings = draft->settings;
    if (str_eq(variable_in(settings->variables, name), value))
        return;
    settings->variables = variables_with(settings->variables, name, value);
    strlist_add(&settings->set, str_format("%s=%s", name, value));
}

static void set(Draft *draft, const char *name, const char *value)
{
    const char *own = variable_in(draft->settings->variables, name);
    if (str_empty(own))
        force(draft, name, value);
    else if (!str_eq(own, value))
        strlist_add(&draft->settings->kept, str_format("%s=%s", name, own));
}

static void put_in_front(Draft *draft, const char *name, StrList folders)
{
    RunSettings *settings = draft->settings;
    const char *own = variable_in(settings->variables, name);
    const char *front = str_join(folders, ":");
    if (folders.count == 0 || str_eq(own, front) || str_starts(own, str_format("%s:", front)))
        return;
    settings->variables = variables_with(settings->variables, name,
                                         str_empty(own) ? front : str_format("%s:%s", front, own));
    strlist_add(&settings->set, str_format("%s+=%s", name, front));
}

static bool fits_machine(const Draft *draft, const Toolkit *toolkit)
{
    Constraints constraints = constraints_measured(draft->host, draft->distro);
    return driver_runs(&constraints, toolkit->version) &&
           cuda_serves_gpus(&constraints, toolkit->version);
}

/* Matching the framework counts most, then this machine, then the terminal's own choice. */
static long long rank_of(const Draft *draft, const Toolkit *toolkit)
{
    const char *cuda = draft->framework ? draft->framework->cuda : NULL;
    bool has_major = cuda && version_part(toolkit->version, 0) == version_part(cuda, 0);
    bool has_minor = has_major && version_length(cuda) > 1 && version_is_of(cuda, toolkit->version);
    return 32 * has_major + 16 * fits_machine(draft, toolkit) + 8 * has_minor +
           4 * !toolkit->is_dependency + 2 * (toolkit == toolkit_in_use(&draft->distro->toolkits)) +
           1;
}

/* One that `use` or `install` has written is a default, and no choice for this command. */
static const Toolkit *chosen_by_user(const ToolkitFacts *toolkits)
{
    const ToolkitPointer *home = toolkit_pointer(toolkits, "CUDA_HOME");
    const Toolkit *toolkit = home ? toolkit_at(toolkits, home->root) : NULL;
    return toolkit && toolkit->has_nvcc && !home->is_chosen ? toolkit : NULL;
}

static const Toolkit *best_toolkit(const Draft *draft)
{
    const Toolkit *best = NULL;
    FOR_EACH (const Toolkit, toolkit, draft->distro->toolkits.found) {
        long long lead = best ? rank_of(draft, toolkit) - rank_of(draft, best) : 1;
        if (toolkit->has_nvcc &&
            (lead > 0 || (lead == 0 && version_compare(toolkit->version, best->version) > 0)))
            best = toolkit;
    }
    return best;
}

static void remark_on_toolkit(const Draft *draft)
{
    StrList *remarks = &draft->settings->remarks;
    const Toolkit *toolkit = draft->toolkit;
    const char *cuda = draft->framework ? draft->framework->cuda : NULL;
    if (!toolkit) {
        strlist_add(remarks,
                    TR("There is no CUDA toolkit. To compile, first run: wslcuda install cuda"));
    } else if (cuda && version_part(toolkit->version, 0) != version_part(cuda, 0)) {
        const Toolkit *other = toolkit_of_version(&draft->distro->toolkits, str_until(cuda, "."));
        strlist_add(remarks,
                    str_format(other ? TR("%s is built for CUDA %s, and its extensions will not "
                                          "compile with %s. Add --cuda %s.")
                                     : TR("%s is built for CUDA %s, and its extensions will not "
                                          "compile with %s. First run: wslcuda install cuda=%s"),
                               draft->framework_name, cuda, toolkit->version,
                               other ? other->version : cuda));
    } else if (!fits_machine(draft, toolkit)) {
        strlist_add(remarks,
                    str_format(TR("%s does not suit this driver and GPU; see wslcuda status."),
                               toolkit_text(toolkit)));
    }
}

static void set_toolkit(Draft *draft, bool overrides)
{
    const char *root = draft->toolkit->root;
    const char *nvcc = path_join(root, "bin/nvcc");
    void (*put)(Draft *, const char *, const char *) = overrides ? force : set;
    if (!file_is_same(str_or(variable_in(draft->settings->variables, "CUDA_HOME"), ""), root))
        force(draft, "CUDA_HOME", root);
    (str_empty(draft->distro->shell.cuda_path) ? set : force)(draft, "CUDA_PATH", root);
    put(draft, "CUDAToolkit_ROOT", root);
    put(draft, "CUDACXX", nvcc);
    const char *present =
        os_find_program("nvcc", str_or(variable_in(draft->settings->variables, "PATH"), ""));
    if (!present || !file_is_same(present, nvcc) || draft->distro->toolkits.nvcc_is_stray_link)
        put_in_front(draft, "PATH", STRLIST(path_parent(nvcc)));
}

/* The driver comes first, then a framework's own libraries, which the toolkit's would override. */
static void set_library_path(Draft *draft)
{
    bool in_wsl = draft->distro->platform == PLATFORM_WSL2;
    StrList folders = in_wsl ? STRLIST(WSL_LIB) : (StrList){0};
    FOR_EACH (const char *, site, draft->distro->python.sites) {
        StrList names = os_subfolder_names(path_join(*site, "nvidia"));
        FOR_EACH (const char *, name, names)
            if (folder_exists(str_format("%s/nvidia/%s/lib", *site, *name)))
                strlist_add(&folders, str_format("%s/nvidia/%s/lib", *site, *name));
    }
    StrList own = toolkit_library_folders(draft->toolkit ? draft->toolkit->root : NULL);
    FOR_EACH (const char *, folder, own)
        strlist_add_once(&folders, *folder);
    put_in_front(draft, "LD_LIBRARY_PATH", folders);
    /* For -lcuda. */
    if (in_wsl && draft->toolkit)
        put_in_front(draft, "LIBRARY_PATH", STRLIST(WSL_LIB));
}

static bool user_names_compiler(StrList variables)
{
    return host_compiler_option(variable_in(variables, "NVCC_PREPEND_FLAGS")) ||
           host_compiler_option(variable_in(variables, "NVCC_APPEND_FLAGS")) ||
           !str_empty(variable_in(variables, "NVCC_CCBIN")) ||
           !str_empty(variable_in(variables, "CUDAHOSTCXX"));
}

static void set_compiler(Draft *draft, int timeout_seconds)
{
    StrList variables = draft->settings->variables;
    const Toolkit *toolkit = draft->toolkit;
    if (user_names_compiler(variables))
        return;
    long long newest = toolkit_compiler_limits(toolkit->root).newest_gcc;
    Compilers compilers = probe_compilers(draft->distro, toolkit->root, timeout_seconds);
    const Compiler *gcc =
        gcc_for(compilers, toolkit->version, newest > 0 ? str_format("%lld", newest) : NULL);
    const char *usual = os_find_program("gcc", linux_search_path(variables));
    if (!gcc)
        strlist_add(&draft->settings->remarks,
                    str_format(TR("There is no g++ that CUDA %s accepts; see wslcuda status."),
                               toolkit->version));
    if (!gcc || (usual && file_is_same(usual, gcc->cc)))
        return;
    const char *flags = variable_in(variables, "NVCC_PREPEND_FLAGS");
    force(draft, "NVCC_PREPEND_FLAGS",
          str_trim(str_format("-ccbin %s %s", gcc->cxx, str_or(flags, ""))));
    set(draft, "CUDAHOSTCXX", gcc->cxx);
    /* PyTorch hands CC to nvcc, and refuses a CXX that is too new for it. */
    set(draft, "CC", gcc->cc);
    set(draft, "CXX", gcc->cxx);
}

static void set_architectures(Draft *draft)
{
    Targets targets =
        targets_for(draft->toolkit->version, measured_capabilities(draft->host, draft->distro));
    StrList for_cmake = {0};
    StrList for_torch = {0};
    FOR_EACH (const Target, target, targets) {
        strlist_add(&for_cmake, str_format("%d", target->sm));
        strlist_add(&for_torch, str_format("%s%s", capability_of(target->sm),
                                           target->is_ptx_only ? "+PTX" : ""));
    }
    if (targets.count == 0) {
        strlist_add(
            &draft->settings->remarks,
            TR("No GPU was seen that this toolkit compiles for, so no architecture is set."));
        return;
    }
    set(draft, "CUDAARCHS", str_join(for_cmake, ";"));
    set(draft, "TORCH_CUDA_ARCH_LIST", str_join(for_torch, ";"));
}

static void set_jobs(Draft *draft)
{
    Capacity capacity = probe_capacity(&draft->distro->memory);
    if (capacity.memory_bytes == 0)
        return;
    draft->settings->jobs = jobs_for(capacity, BYTES_PER_JOB, 0);
    set(draft, "CMAKE_BUILD_PARALLEL_LEVEL", str_format("%lld", draft->settings->jobs));
    set(draft, "MAX_JOBS", str_format("%lld", jobs_for(capacity, BYTES_PER_EXTENSION_JOB, 0)));
    set(draft, "NVCC_THREADS", "1");
}

Error run_settings(const Facts *facts, const char *wanted, int timeout_seconds,
                   RunSettings *settings)
{
    const DistroFacts *distro = &facts->distros.items[0].facts;
    *settings = (RunSettings){.variables = distro->shell.variables};
    Draft draft = {.settings = settings, .distro = distro, .host = facts_live_host(facts)};
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        const Framework *framework = python_framework(&distro->python, descriptor);
        if (framework->for_cuda != SEEN_YES || str_empty(framework->cuda))
            continue;
        draft.framework = framework;
        draft.framework_name = descriptor->title;
        break;
    }
    draft.toolkit =
        wanted ? toolkit_of_version(&distro->toolkits, wanted) : chosen_by_user(&distro->toolkits);
    if (wanted && !draft.toolkit)
        return error_refused(str_format(
            TR("CUDA %s is not installed; wslcuda install cuda=%s gets it."), wanted, wanted));
    if (!draft.toolkit)
        draft.toolkit = best_toolkit(&draft);
    remark_on_toolkit(&draft);
    if (draft.toolkit) {
        set_toolkit(&draft, wanted);
        set_compiler(&draft, timeout_seconds);
        set_architectures(&draft);
    }
    set_library_path(&draft);
    set_jobs(&draft);
    return NULL;
}
