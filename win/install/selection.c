/* Makes a toolkit the user's through the registry, or an environment's through its .pth file. */
#include "win/install/selection.h"

#include "shared/base/version.h"
#include "shared/install/own_side.h"
#include "shared/install/target.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/packages/pth_steps.h"
#include "shared/python/environment.h"
#include "shared/python/pth_file.h"
#include "shared/steps/history.h"
#include "shared/steps/variable.h"
#include "win/install/places.h"
#include "win/os/new_terminal.h"
#include "win/probe/own_toolkits.h"

StrList selection_roots(const Selection *selection)
{
    const char *cudnn = own_cudnn_folder(selection->cuda);
    if (!selection->is_add_on && !record_exists(selection->root) &&
        !folder_is_free(selection->root) && record_exists(cudnn))
        return STRLIST(cudnn, selection->root);
    return STRLIST(selection->root);
}

static StrList path_folders(const Selection *selection)
{
    StrList all = {0};
    StrList roots = selection_roots(selection);
    FOR_EACH (const char *, root, roots) {
        /* A folder of wslcuda's may get either with a later cuDNN. */
        bool is_own = record_exists(*root) || folder_is_free(*root);
        StrList folders = toolkit_path_folders(*root);
        FOR_EACH (const char *, folder, folders)
            if (is_own || folder_exists(*folder))
                strlist_add(&all, *folder);
    }
    return all;
}

StrList selection_settings(const Selection *selection)
{
    StrList names = {0};
    if (!selection->is_add_on) {
        strlist_add(&names, "CUDA_PATH");
        if (version_is_valid(selection->cuda))
            strlist_add(&names,
                        str_format("CUDA_PATH_V%s", str_replace(selection->cuda, ".", "_")));
        /* Where it is set, builds take it before CUDA_PATH. */
        if (variable_in(variables_of_new_terminal(), "CUDA_HOME"))
            strlist_add(&names, "CUDA_HOME");
    }
    StrList settings = {0};
    FOR_EACH (const char *, name, names)
        strlist_add(&settings, str_format("%s=%s", *name, selection->root));
    StrList folders = path_folders(selection);
    FOR_EACH (const char *, folder, folders)
        strlist_add(&settings, str_format("PATH=%s", *folder));
    return settings;
}

static Error edit_path(Steps *steps, StrList first, StrList dropped)
{
    Error error = NULL;
    Step *step = steps_edit_variable(steps, PATH_VARIABLE, &error);
    if (!step)
        return error;
    StrList entries = {0};
    strlist_extend(&entries, first);
    StrList old = path_entries(step->after);
    FOR_EACH (const char *, entry, old)
        if (!strlist_has_nocase(first, *entry) && !strlist_has_nocase(dropped, *entry))
            strlist_add(&entries, *entry);
    step->after = path_of_entries(entries);
    return variable_check(step);
}

/* DLLs for two CUDAs can have the same name, so only one toolkit of wslcuda's is on PATH. */
static StrList folders_of_others(const Selection *selection)
{
    StrList folders = {0};
    StrList roots = own_toolkit_folders();
    FOR_EACH (const char *, root, roots)
        if (!selection->is_add_on || !file_exists(path_join(*root, target_nvcc())))
            strlist_extend(&folders, toolkit_path_folders(*root));
    return folders;
}

Error side_plan_selection(const Selection *selection, Steps *steps, StrList *notes)
{
    (void)notes;
    Error error = error_refused(side_refuse_prefix(selection->root));
    StrList settings = selection_settings(selection);
    if (!error && selection->environment)
        return pth_add_settings(steps, environment_site(selection->environment), settings);
    FOR_EACH (const char *, setting, settings) {
        if (error || str_starts(*setting, "PATH="))
            continue;
        Step *step = steps_edit_variable(steps, str_until(*setting, "="), &error);
        if (step)
            step->after = (FileState){true, bytes_of(selection->root)};
    }
    return error ? error : edit_path(steps, path_folders(selection), folders_of_others(selection));
}

/* The journal knows each of wslcuda's .pth files, wherever its environment is. */
static StrList sites_with_settings(void)
{
    StrList sites = {0};
    JournalEntries entries = {0};
    history_list(&entries);
    FOR_EACH (const JournalEntry, entry, entries) {
        Change change;
        if (entry->undone || history_read(entry, &change))
            continue;
        FOR_EACH (const Step, step, change.steps)
            if (step->kind == STEP_TEXT && str_eq(path_name(step->path), PTH_FILE) &&
                file_exists(step->path))
                strlist_add_once(&sites, path_parent(step->path));
    }
    return sites;
}

Error side_plan_deselection(const DistroFacts *distro, const char *root, Steps *steps,
                            StrList *notes)
{
    (void)distro, (void)notes;
    Error error = edit_path(steps, (StrList){0}, toolkit_path_folders(root));
    StrList variables = variables_of_new_terminal();
    FOR_EACH (const char *, variable, variables) {
        const char *name = str_until(*variable, "=");
        if (error ||
            !(str_starts(str_lower(name), "cuda_path") || str_eq_nocase(name, "CUDA_HOME")))
            continue;
        Step *step = steps_edit_variable(steps, name, &error);
        if (step && step->after.exists && file_is_same(step->after.content.data, root))
            step->after = (FileState){.content = bytes_of("")};
    }
    StrList sites = sites_with_settings();
    FOR_EACH (const char *, site, sites)
        if (!error)
            error = pth_remove_settings(steps, *site, root);
    return error;
}
