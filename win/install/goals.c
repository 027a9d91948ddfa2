/* What `install` and `use` measure on Windows before they say Done. */
#include "shared/install/own_side.h"

#include "shared/base/quote.h"
#include "shared/base/version.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/compat/toolkit.h"
#include "shared/compat/visual_studio.h"
#include "shared/install/target.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/probe/toolkit_files.h"
#include "shared/python/environment.h"
#include "shared/python/pth_file.h"
#include "win/install/places.h"
#include "win/install/selection.h"
#include "win/os/new_terminal.h"

#define RUNTIME_DLL "cudart64_"
#define CUDNN_DLL "cudnn64_"

static const char *first_on_path(StrList variables, const char *name)
{
    StrList folders = path_list_items(variable_in(variables, "PATH"));
    FOR_EACH (const char *, folder, folders)
        if (path_is_windows_absolute(*folder) && file_exists(path_join(*folder, name)))
            return path_join(*folder, name);
    return NULL;
}

/* Those by which a toolkit is told from another, each name once. */
static StrList telling_files(const Selection *selection)
{
    StrList files = {0};
    StrList names = {0};
    StrList roots = selection_roots(selection);
    FOR_EACH (const char *, root, roots) {
        StrList own = STRLIST(path_join(*root, target_nvcc()), toolkit_dll(*root, RUNTIME_DLL),
                              toolkit_dll(*root, CUDNN_DLL));
        FOR_EACH (const char *, file, own) {
            if (!*file || !file_exists(*file) || strlist_has(names, path_name(*file)))
                continue;
            strlist_add(&files, *file);
            strlist_add(&names, path_name(*file));
        }
    }
    return files;
}

/* The selection stands first in the user's PATH, so a winner is from the machine's. */
static Error machine_wins(const char *winner, StrList settings)
{
    StrList folders = {0};
    FOR_EACH (const char *, setting, settings)
        if (str_starts(*setting, "PATH="))
            strlist_add(&folders, str_after(*setting, "PATH="));
    return str_format(TR("Your variables are set, but the machine's PATH comes before yours, so a "
                         "new terminal still "
                         "gets %s. An administrator can take its folder off PATH under \"Edit the "
                         "system environment "
                         "variables\". For one PowerShell window: $env:Path = %s + $env:Path"),
                      winner, quote_powershell(str_format("%s;", str_join(folders, ";"))));
}

static Error miss_in_new_terminal(const Selection *selection, StrList settings)
{
    StrList variables = variables_of_new_terminal();
    FOR_EACH (const char *, setting, settings) {
        const char *name = str_until(*setting, "=");
        if (!str_eq(name, "PATH") && !str_eq(variable_in(variables, name), selection->root))
            return str_format(TR("A new terminal does not get %s."), *setting);
    }
    StrList files = telling_files(selection);
    FOR_EACH (const char *, file, files) {
        const char *found = first_on_path(variables, path_name(*file));
        if (!found)
            return str_format(
                TR("A new terminal does not find %s on its PATH, which may be too long."), *file);
        if (!str_eq_nocase(found, *file) && !file_is_same(found, *file))
            return machine_wins(found, settings);
    }
    return NULL;
}

static Error measure_selection(void *context)
{
    const Selection *selection = context;
    StrList settings = selection_settings(selection);
    if (!selection->environment)
        return miss_in_new_terminal(selection, settings);
    const char *site = environment_site(selection->environment);
    StrList stated = pth_settings(site);
    FOR_EACH (const char *, setting, settings)
        if (!strlist_has(stated, *setting))
            return str_format(TR("Read back, %s is not what was written."),
                              path_join(site, PTH_FILE));
    return NULL;
}

/* After a miss the variables stay: whatever goes by CUDA_PATH has the toolkit already. */
Goal side_selection_goal(const Selection *selection)
{
    return (Goal){.measure = measure_selection, .context = mem_copy(selection, sizeof *selection)};
}

static const char *lacking_file(const InstallRequest *request)
{
    const char *root = request->toolkit;
    if (request->wishes.cuda.is_wanted && !file_exists(path_join(root, target_nvcc())))
        return target_nvcc();
    if (request->wishes.cuda.is_wanted && !toolkit_dll(root, RUNTIME_DLL))
        return RUNTIME_DLL "*.dll";
    return request->wishes.cudnn.is_wanted && !toolkit_dll(root, CUDNN_DLL) ? CUDNN_DLL "*.dll"
                                                                            : NULL;
}

static bool has_visual_studio(const InstallRequest *request)
{
    CompilerLimits limits = toolkit_compiler_limits(request->toolkit);
    MsvcRange range =
        msvc_range(request->cuda, (MsvcRange){limits.oldest_msvc, limits.newest_msvc});
    FOR_EACH (const VisualStudio, each, request->facts->host.native.compilers)
        if (msvc_range_allows(range, each->msvc))
            return true;
    return false;
}

static void tell_of_visual_studio(const InstallRequest *request)
{
    if (!request->wishes.cuda.is_wanted || has_visual_studio(request))
        return;
    print_wrapped(
        0, str_format(
               TR("To compile, its nvcc needs %s, which was not found. Running programs does not. "
                  "This installs it, and asks for an administrator:"),
               visual_studio_wanted(request->cuda)));
    print_styled(STYLE_CYAN, str_format("  %s\n", visual_studio_command(request->cuda)));
}

/* Which releases need it is not confirmed, so its lack is no miss. */
static void tell_of_zlib(const InstallRequest *request)
{
    const char *version = NULL;
    cudnn_header(request->toolkit, &version);
    if (request->wishes.cudnn.is_wanted && cudnn_needs_zlibwapi(version) &&
        !toolkit_dll(request->toolkit, ZLIB_OF_CUDNN) &&
        !first_on_path(variables_of_new_terminal(), ZLIB_OF_CUDNN))
        print_styled_wrapped(
            STYLE_YELLOW, 0,
            str_format(TR("cuDNN %s needs " ZLIB_OF_CUDNN
                          ", which does not come with it and is not on PATH. "
                          "A later one has it built in: wslcuda install cudnn=%lld --os windows"),
                       version, version_part(version, 0)));
}

Error side_measure_toolkit(void *context)
{
    const InstallRequest *request = context;
    const char *lacking = lacking_file(request);
    if (lacking)
        return str_format(TR("%s has no %s."), request->toolkit, lacking);
    tell_of_visual_studio(request);
    tell_of_zlib(request);
    Selection selection = selection_of(request);
    return measure_selection(&selection);
}
