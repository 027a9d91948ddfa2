/* From 3.8 on, Python looks for a module's DLLs beside it, beside itself, in the folders that were
 * given to os.add_dll_directory and in System32, and not on PATH. */
#include "shared/scan/own_side.h"

#include "shared/base/version.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/data/milestones.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/python/environment.h"
#include "shared/python/pth_file.h"
#include "win/python/store.h"

const char *const library_signs[] = {".dll", ".pyd", ".DLL", NULL};

bool is_extension_module(const char *path)
{
    return str_ends(path, ".pyd");
}

bool is_library_name(const char *path)
{
    return is_dll_name(path) || is_extension_module(path);
}

bool is_program_name(const char *path)
{
    return str_ends(str_lower(path), ".exe");
}

const char *python_tag_of(const char *path)
{
    const char *tag = is_extension_module(path) ? str_behind(path_name(path), ".cp") : NULL;
    return tag && char_is_digit(*tag) ? tag : NULL;
}

StrList library_folders_of_wheel(void)
{
    return STRLIST("bin/x86_64", "bin");
}

StrList library_folders_of_toolkit(void)
{
    return STRLIST("bin/x64", "bin", "nvvm/bin/x64", "nvvm/bin");
}

static bool is_from_store(const Environment *environment)
{
    return environment->root && store_python_version(environment_base(environment));
}

static void add_to_search(Process *process, const char *folder)
{
    FileCache *cache = process->loader->binaries->cache;
    folder = folder && path_is_absolute(folder) ? file_cache_real_path(cache, folder) : NULL;
    if (!folder)
        return;
    process->handed_down = strlist_from(process->handed_down.items, process->handed_down.count);
    strlist_add_once(&process->handed_down, folder);
}

/* The Store's Python has its C runtime with it, where no look reaches. */
static Texts given_by_python(const Loader *loader, const Environment *environment)
{
    StrList given = strlist_of(loader->given);
    strlist_add(&given, "python3*.dll");
    if (is_from_store(environment))
        strlist_add(&given, "vcruntime140*.dll");
    return (Texts){given.items, given.count};
}

const Process *load_interpreter(const Loader *loader, const PythonFacts *python)
{
    const Environment *environment = &python->environment;
    Process *process = process_new(loader);
    process->given = given_by_python(loader, environment);
    if (str_empty(environment->root))
        return process;
    /* A venv's python.exe only starts that of its base. */
    const char *base = environment_base(environment);
    process_load_program(process, path_join(base, "python.exe"));
    add_to_search(process, base);
    /* conda's Python is patched to look into its Library. */
    if (folder_exists(path_join(base, "conda-meta")))
        add_to_search(process, path_join(base, python_layout.conda_libraries));
    FOR_EACH (const char *, site, python->sites) {
        StrList settings = pth_settings(*site);
        FOR_EACH (const char *, setting, settings)
            add_to_search(process, str_after(*setting, "PATH="));
    }
    process->skips_library_path =
        str_empty(environment->python_version) ||
        version_compare(environment->python_version, FIRST_PYTHON_WITHOUT_DLLS_OF_PATH) >= 0;
    return process;
}

/* Takes a path of windows_packages. Returns NULL if its variable is not set. */
static const char *expanded(const Scan *scan, Importing importing, const char *path)
{
    const Environment *environment = &scan->python->environment;
    path = str_replace(path, "{X_Y}", str_replace(str_or(importing.cuda, ""), ".", "_"));
    const char *first = str_until(path, "/");
    const char *start = NULL;
    if (str_eq(first, "{environment}"))
        start = environment->root;
    else if (str_eq(first, "{base}"))
        start = environment_base(environment);
    else if (*first == '%')
        start = variable_in(scan->variables, str_until(first + 1, "%"));
    else
        return path_join(importing.site, path);
    return str_empty(start) ? NULL : path_join(start, str_behind(path, "/"));
}

static StrList files_like(const Scan *scan, Importing importing, Texts patterns)
{
    StrList paths = {0};
    FOR_EACH (const char *const, pattern, patterns) {
        const char *path = expanded(scan, importing, *pattern);
        StrList names = str_contains(*pattern, "*") ? folder_names(path_parent(path))
                                                    : STRLIST(path_name(path));
        FOR_EACH (const char *, name, names)
            if (pattern_matches(path_name(path), *name))
                strlist_add(&paths, path_join(path_parent(path), *name));
    }
    return paths;
}

FrameworkFiles framework_files(const Scan *scan, const GpuPackage *descriptor,
                               const Framework *framework)
{
    const WindowsPackage *row = windows_package(descriptor->name);
    Importing importing = {descriptor->name, path_parent(framework->folder), framework->cuda};
    return (FrameworkFiles){files_like(scan, importing, row->earlier_binaries),
                            files_like(scan, importing, row->binaries)};
}

const Process *prepare_import(const Scan *scan, Importing importing, const Process *base,
                              LoadingHabits *habits, LoadedCode *code)
{
    const WindowsPackage *row = windows_package(importing.descriptor);
    Process *process = process_after(base, (LoadingHabits){0});
    FOR_EACH (const char *const, folder, row->dll_folders)
        add_to_search(process, expanded(scan, importing, *folder));
    FOR_EACH (const char *const, folder, row->needed_folders) {
        const char *path = expanded(scan, importing, *folder);
        if (path && base->skips_library_path && !folder_exists(path))
            strlist_add(&code->missing_folders, path);
    }
    bool is_in_doubt = is_from_store(&scan->python->environment);
    habits->searches_library_path = row->searches_path && !is_in_doubt;
    /* PyTorch opens NVIDIA's wheels by their paths only in Linux. */
    if (descriptor_named(importing.descriptor))
        habits->last = (StrList){0};
    code->is_assumed |= row->preloads_on_request || (row->searches_path && is_in_doubt);
    code->may_add_folders = !row->name;
    return process;
}

/* The Store's Python is reported to keep even a plain LoadLibrary off PATH. */
OwnFolders folders_for_opening(const Scan *scan, OwnFolders own, LoadedCode *code)
{
    own.skips_library_path = is_from_store(&scan->python->environment);
    code->is_assumed |= own.skips_library_path;
    return own;
}
