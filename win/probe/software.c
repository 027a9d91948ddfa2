/* Windows' part in the probes of shared/software. */
#include "win/probe/software.h"

#include "shared/base/version.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/compat/toolkit.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/probe/packages.h"
#include "shared/probe/toolkit_files.h"
#include "shared/python/environment.h"
#include "shared/python/pth_file.h"
#include "shared/software/software.h"
#include "win/probe/probes.h"

static StrList with_own_settings(StrList variables, const char *site)
{
    StrList settings = pth_settings(site);
    StrList path = {0};
    FOR_EACH (const char *, setting, settings) {
        const char *value = str_behind(*setting, "=");
        if (path_is_absolute(value) && !folder_exists(value))
            continue;
        if (str_starts(*setting, "PATH="))
            strlist_add(&path, value);
        else
            variables = variables_with(variables, str_until(*setting, "="), value);
    }
    if (path.count == 0)
        return variables;
    strlist_extend(&path, path_list_items(variable_in(variables, "PATH")));
    return variables_with(variables, "PATH", path_list_text(path));
}

bool has_unclear_start_up(const PythonFacts *python)
{
    FOR_EACH (const char *, site, python->sites) {
        StrList names = folder_names(*site);
        FOR_EACH (const char *, name, names) {
            bool is_run = (str_ends(*name, ".pth") && !str_eq(*name, PTH_FILE)) ||
                          str_eq(*name, "sitecustomize.py") || str_eq(*name, "usercustomize.py");
            const char *text = is_run ? file_text(path_join(*site, *name)) : NULL;
            if (str_contains(text, "add_dll_directory") || str_contains(text, "'PATH'") ||
                str_contains(text, "\"PATH\""))
                return true;
        }
    }
    return false;
}

Surroundings surroundings_of(const DistroFacts *facts)
{
    const char *root = facts->python.environment.root;
    StrList variables = facts->shell.variables;
    FOR_EACH (const char *, site, facts->python.sites)
        variables = with_own_settings(variables, *site);
    Loader loader = loader_for(variables, facts->shell.folder);
    return (Surroundings){.shell = &facts->shell,
                          .variables = variables,
                          .search_path = path_list_text(loader.library_path),
                          .loader = loader,
                          .python = &facts->python,
                          .toolkits = &facts->toolkits,
                          .conda = str_empty(root) ? (Packages){0} : conda_packages(root)};
}

void probe_in_environment(DistroFacts *facts, int timeout_seconds)
{
    (void)timeout_seconds;
    Surroundings around = probe_environment_records(facts);
    probe_environment_packages(&around, &facts->python);
}

void describe_by_system(Surroundings *around, LibraryFile *file)
{
    FOR_EACH (const Toolkit, toolkit, around->toolkits->found)
        if (path_relative(toolkit->root, file->target))
            file->toolkit = toolkit->version;
    const char *major = cudnn_major_of(path_name(file->target));
    const char *version = NULL;
    if (major && !file->version && cudnn_header(cudnn_root_of(file->target), &version) &&
        version_is_of(version, major))
        file->version = version;
}

/* Some releases of cuDNN open it by its name, so that none of their files lists it. */
void add_unnamed_needs(Surroundings *around, Libraries *libraries)
{
    const LibraryFile *cudnn = NULL;
    FOR_EACH (const Library, library, *libraries)
        if (cudnn_major_of(library->name) && !library->is_torchs)
            cudnn = library_winner(library);
    if (!cudnn || !cudnn_needs_zlibwapi(cudnn->version) || library_find(*libraries, ZLIB_OF_CUDNN))
        return;
    OwnFolders folders = {.before = STRLIST(path_parent(cudnn->path)),
                          .after = around->scan->interpreter->handed_down};
    if (!loader_find(&around->loader, ZLIB_OF_CUDNN, folders))
        *LIST_ADD(*libraries) = (Library){.name = ZLIB_OF_CUDNN, .is_assumed = true};
}

/* Windows keeps its variables in the registry. */
void find_lines_behind(const DistroFacts *facts, Libraries libraries)
{
    (void)facts;
    (void)libraries;
}

/* No release that has the GPU on Windows needs XLA to train. */
void probe_xla_files(const Surroundings *around, const GpuPackage *descriptor, Framework *framework)
{
    (void)around;
    (void)descriptor;
    (void)framework;
}

/* A package may bring its own compiler, so a lack of Visual Studio proves nothing. */
void probe_c_tools(const Surroundings *around, RunTimeTools *tools)
{
    if (around->toolkits->compiler.present == SEEN_YES)
        tools->c_compiler = SEEN_YES;
    tools->headers_folder = path_join(environment_base(&around->python->environment), "include");
    if (file_exists(path_join(tools->headers_folder, "Python.h")))
        tools->python_headers = SEEN_YES;
}
