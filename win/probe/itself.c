/* The facts for --os windows. */
#include "win/probe/probes.h"

#include "shared/compat/visual_studio.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "shared/probe/toolkit_files.h"
#include "shared/python/environment.h"
#include "shared/software/other_environment.h"
#include "shared/software/software.h"
#include "win/os/new_terminal.h"
#include "win/os/win32.h"
#include "win/probe/software.h"

static void add_pointer(ToolkitFacts *toolkits, const char *variable, const char *value,
                        const char *root)
{
    if (str_empty(value))
        return;
    ToolkitPointer *pointer = LIST_ADD(toolkits->pointers);
    *pointer = (ToolkitPointer){.variable = variable, .value = value};
    FOR_EACH (const Toolkit, toolkit, toolkits->found)
        if (file_is_same(toolkit->root, root))
            pointer->root = toolkit->root;
}

static void add_cudnn(AddOns *cudnn, const char *dll)
{
    AddOn found = {.root = cudnn_root_of(dll), .library = dll};
    FOR_EACH (const AddOn, known, cudnn->found)
        if (file_is_same(known->library, dll))
            return;
    found.header = cudnn_header(found.root, &found.header_version);
    *LIST_ADD(cudnn->found) = found;
}

/* The newest that the toolkit in use accepts. The table's limits are not confirmed, so only its own
 * header keeps a compiler from being tried. */
static HostCompiler compiler_of(const NativeFacts *native)
{
    const NativeToolkit *used = native->toolkits.items;
    MsvcRange range = {0};
    if (native->toolkits.count > 0)
        range = (MsvcRange){used->oldest_msvc, used->newest_msvc};
    const VisualStudio *best = NULL;
    FOR_EACH (const VisualStudio, each, native->compilers)
        if (msvc_range_allows(range, each->msvc) && (!best || each->msvc > best->msvc))
            best = each;
    if (!best)
        return (HostCompiler){.present = SEEN_NO};
    return (HostCompiler){.present = SEEN_YES,
                          .path = path_join(best->toolset, "bin/Hostx64/x64/cl.exe"),
                          .version = str_format("%lld.%02lld", best->msvc / 100, best->msvc % 100)};
}

static ToolkitFacts toolkits_of(const NativeFacts *native, StrList variables)
{
    ToolkitFacts toolkits = {
        .searched = true, .compiler = compiler_of(native), .cudnn.searched = true};
    FOR_EACH (const NativeToolkit, toolkit, native->toolkits)
        *LIST_ADD(toolkits.found) = (Toolkit){.root = toolkit->root,
                                              .version = toolkit->version,
                                              .has_nvcc = !toolkit->lacks_nvcc,
                                              .layout = LAYOUT_FOLDER};
    const char *nvcc =
        os_find_program("nvcc", path_list_text(local_path_folders(variable_in(variables, "PATH"))));
    add_pointer(&toolkits, "PATH", nvcc, nvcc ? path_parent(path_parent(nvcc)) : NULL);
    StrList names = STRLIST("CUDA_HOME", "CUDA_PATH");
    FOR_EACH (const char *, name, names)
        add_pointer(&toolkits, *name, variable_in(variables, *name), variable_in(variables, *name));
    FOR_EACH (const char *, dll, native->runtime_dlls)
        if (str_starts(path_name(*dll), "cudnn"))
            add_cudnn(&toolkits.cudnn, *dll);
    FOR_EACH (const char *, dll, native->cudnn_dlls)
        add_cudnn(&toolkits.cudnn, *dll);
    return toolkits;
}

static ShellFacts terminal_facts(bool is_new)
{
    StrList variables = is_new ? variables_of_new_terminal() : os_variables();
    ShellFacts shell = {.known = variables.count > 0, .folder = is_new ? NULL : os_real_path(".")};
    if (!shell.known)
        shell.error = TR("Windows did not tell the variables of a new terminal.");
    shell_facts_take(&shell, variables);
    return shell;
}

/* Only those of the current folder's project are read. */
static OtherEnvironments other_environments(const DistroFacts *facts, int timeout_seconds)
{
    OtherEnvironments others = {.searched = true};
    StrList seen = STRLIST(str_or(facts->python.environment.root, ""));
    StrList roots = roots_of_project(facts->shell.folder);
    FOR_EACH (const char *, root, roots) {
        Environment environment = environment_at(*root);
        if (!environment.root || strlist_has_nocase(seen, environment.root))
            continue;
        strlist_add(&seen, environment.root);
        OtherEnvironment other =
            probe_other_environment(facts, &environment, true, timeout_seconds);
        other.python.activation_unclear |= has_unclear_start_up(&other.python);
        if (has_gpu_package(&other.python))
            *LIST_ADD(others.probed) = other;
    }
    FOR_EACH (const Environment, other, facts->python.others)
        if (other->frameworks.count > 0 && !strlist_has_nocase(seen, other->root))
            strlist_add(&others.left_out, other->root);
    return others;
}

DistroFacts probe_windows_itself(HostFacts *host, const char *environment, bool in_new_terminal,
                                 int timeout_seconds)
{
    DriverProbe nvml = nvml_probe_start(timeout_seconds);
    DriverProbe cuda = driver_probe_start("cuda", system_path("nvcuda.dll"),
                                          STRLIST("CUDA_VISIBLE_DEVICES"), timeout_seconds);
    host->taken_at = time_stamp();
    probe_pc(host);
    /* There is no cache of libraries that could be unread. */
    DistroFacts facts = {.taken_at = host->taken_at,
                         .platform = PLATFORM_WINDOWS,
                         .shell = terminal_facts(in_new_terminal),
                         .loader.cache_read = SEEN_YES};
    /* A word that is no path may be the name of a known environment. */
    if (environment && !str_eq(path_name(environment), environment))
        environment = full_path_of_typed(environment);
    choose_environment(&facts, environment, path_list_text(local_path_folders(facts.shell.path)));
    host->native = probe_native_in_full(facts.shell.variables);
    Surroundings around = probe_environment_records(&facts);
    facts.python.activation_unclear |= has_unclear_start_up(&facts.python);
    facts.toolkits = toolkits_of(&host->native, around.variables);
    probe_environment_packages(&around, &facts.python);
    if (!environment && facts.python.searched)
        facts.environments = other_environments(&facts, timeout_seconds);
    host->nvml = driver_probe_finish(&nvml);
    facts.gpu.cuda = driver_probe_finish(&cuda);
    return facts;
}
