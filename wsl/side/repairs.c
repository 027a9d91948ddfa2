/* Turns a distro's repairs into steps. */

#include "shared/checks/config_lines.h"
#include "shared/install/builder.h"
#include "shared/install/install.h"
#include "shared/os/files.h"
#include "shared/steps/own_side.h"
#include "shared/tree/record.h"
#include "wsl/change/apt.h"
#include "wsl/change/lines.h"
#include "wsl/change/shell_settings.h"
#include "wsl/os/linux.h"

typedef struct {
    const Facts *facts;
    const DistroFacts *distro;
    Steps *steps;
    StrList *notes;
    StrList for_user, for_environment;
} Planner;

/* Those that `fix` sets in .wslconfig instead. */
static Bytes without_keys(Bytes content, StrList keys)
{
    Conf conf = conf_parse(CONF_WSL_CONF, content);
    for (size_t i = conf.entries.count; i-- > 0;)
        if (strlist_has_nocase(keys, conf.entries.items[i].name))
            content = conf_disable_line(content, conf.entries.items[i].line_start);
    return content;
}

static Step *edit_wsl_conf(Planner *planner, Error *error)
{
    Step *step = steps_edit(planner->steps, STEP_WSL_CONF, WSL_CONF, error);
    if (!step)
        return NULL;
    step->as_root = os_needs_root(WSL_CONF);
    step->description = STRLIST(TR("WSL reads this file when the distro next starts."));
    return step;
}

static Error set_in_wsl_conf(Planner *planner, const char *key, const char *value)
{
    Error error = NULL;
    Step *step = edit_wsl_conf(planner, &error);
    if (!step)
        return error;
    error = step_put_text(step, key, value);
    /* Other lines may have been mended too, so undo goes by lines. */
    step->keys = (StrList){0};
    return error;
}

static Error mend_wsl_conf(Planner *planner, const Action *repair)
{
    Error error = NULL;
    Step *step = edit_wsl_conf(planner, &error);
    if (!step)
        return error;
    MendOptions options = mend_options(&planner->facts->host, repair->was_named);
    error = conf_mend(CONF_WSL_CONF, step->after.content, options, &step->after.content);
    if (repair->was_named)
        step->after.content = without_keys(step->after.content, repair->wsl_conf.leaving);
    return error ? str_format(WSL_CONF ": %s", error) : NULL;
}

static void add_link(Planner *planner, const char *path, const char *target)
{
    if (file_exists(path) || os_link_target(path)) {
        if (!file_is_same(path, target))
            strlist_add(planner->notes,
                        str_format(TR("%s exists already, and stays as it is."), path));
        return;
    }
    *LIST_ADD(*planner->steps) = (Step){.kind = STEP_LINK,
                                        .as_root = os_needs_root(path),
                                        .path = path,
                                        .after = {true, bytes_of(target)},
                                        .new_folders = missing_folders_of(path)};
}

static void add_command(Planner *planner, const RootCommand *command)
{
    const char *file = command->rewrites;
    if (file) {
        const char *backup = str_format("%s.%.8s.bak", file, random_id());
        *LIST_ADD(*planner->steps) = (Step){.kind = STEP_COMMAND,
                                            .as_root = true,
                                            .argv = STRLIST("cp", "-p", file, backup),
                                            .undo_argv = STRLIST("mv", backup, file)};
    }
    *LIST_ADD(*planner->steps) = (Step){
        .kind = STEP_COMMAND, .as_root = true, .argv = command->argv, .lasting = command->lasting};
}

/* If the line is there already, the command that applies it is what is left to do. */
static Error add_line(Planner *planner, const char *file, const char *line, StrList then)
{
    Error error = steps_add_line(planner->steps, file, line);
    Step *step = error ? NULL : steps_edit_text(planner->steps, file, &error);
    if (step && step_changes_something(step))
        step->argv = then;
    else if (step)
        add_command(planner, &(RootCommand){.argv = then});
    return error;
}

static void add_apt_package(Steps *steps, const char *package)
{
    add_apt_install(str_split(package, " "), steps);
    steps->items[steps->count - 1].lasting =
        TR("the installation of this package, which apt can remove.");
}

/* An install of nothing mends the header, in the toolkit or in a folder of links to it. That folder
 * is then chosen wherever the toolkit was. */
static Error mend_cuda_header(Planner *planner, const char *root)
{
    bool is_own = record_exists(root);
    InstallRequest *request = mem_alloc(sizeof *request);
    *request = (InstallRequest){.facts = planner->facts,
                                .distro = planner->distro,
                                .prefix = is_own ? root : NULL,
                                .for_system = is_own,
                                .leaves_selection = true};
    Error error = install_toolkit(request, planner->steps);
    if (error || is_own)
        return error;
    StrList of_environment = shell_settings_of_environment(&planner->distro->python.environment);
    bool is_of_environment = strlist_has(of_environment, str_format("CUDA_HOME=%s", root));
    StrList *settings = is_of_environment ? &planner->for_environment : &planner->for_user;
    strlist_add_once(settings, str_format("CUDA_HOME=%s", request->toolkit));
    if (!str_empty(planner->distro->shell.cuda_path))
        strlist_add_once(settings, str_format("CUDA_PATH=%s", request->toolkit));
    return NULL;
}

static Error plan_one(Planner *planner, const Action *repair)
{
    switch (repair->kind) {
    case ACTION_MEND_WSL_CONF:
        return mend_wsl_conf(planner, repair);
    case ACTION_SET_WSL_CONF:
        return set_in_wsl_conf(planner, repair->setting.key, repair->setting.value);
    case ACTION_SELECT_TOOLKIT:
    case ACTION_SET_FOR_USER:
        strlist_add_once(&planner->for_user, action_shell_setting(repair));
        break;
    case ACTION_SET_FOR_ENVIRONMENT:
        strlist_add_once(&planner->for_environment, action_shell_setting(repair));
        break;
    case ACTION_MEND_CUDA_HEADER:
        return mend_cuda_header(planner, repair->toolkit.root);
    case ACTION_REPLACE_LINE:
        return repair_line(repair, planner->steps);
    case ACTION_ADD_LINE:
        return add_line(planner, repair->addition.file, repair->addition.line,
                        repair->addition.then);
    case ACTION_LINK:
        add_link(planner, repair->link.path, repair->link.target);
        break;
    case ACTION_RUN_AS_ROOT:
        FOR_EACH (const RootCommand, command, repair->root_commands)
            add_command(planner, command);
        break;
    case ACTION_APT_INSTALL:
        add_apt_package(planner->steps, repair->apt_package);
        break;
    case ACTION_REMOVE_DRIVER:
        if (plan_driver_removal(planner->distro, repair->driver_packages, planner->steps,
                                planner->notes))
            strlist_add_once(&planner->for_user, "LD_LIBRARY_PATH=" WSL_LIB);
        break;
    case ACTION_CHANGE_PACKAGES:
        return builder_plan_filling(&planner->distro->python, repair->packages.recipe,
                                    planner->steps);
    /* repair_lists has planned the first two, and `fix` hands the third to `install`. */
    case ACTION_UNLIST:
    case ACTION_MEND_LINE_ENDS:
    case ACTION_INSTALL:
    case ACTION_MEND_WSLCONFIG:
    case ACTION_SET_WSLCONFIG:
    case ACTION_RESTART_WSL:
    case ACTION_CONVERT_TO_WSL2:
    case ACTION_UPDATE_WSL:
    case ACTION_REPAIR_WSL:
    case ACTION_IMPORT_DISK:
    case ACTION_MAKE_ENVIRONMENT:
    case ACTION_RUN_FIX:
    case ACTION_RUN_WSLCUDA:
    case ACTION_RUN_COMMAND:
        break;
    }
    return NULL;
}

Error side_plan_repairs(const Facts *facts, Actions repairs, StrList allowed, Steps *steps,
                        StrList *notes)
{
    (void)allowed;
    Planner planner = {facts, &facts->distros.items[0].facts, steps, notes, {0}, {0}};
    const Environment *environment = &planner.distro->python.environment;
    Error error = repair_lists(planner.distro, repairs, steps);
    FOR_EACH (const Action, repair, repairs)
        if (!error)
            error = plan_one(&planner, repair);
    if (!error && planner.for_user.count > 0)
        error =
            shell_settings_for_user(steps, planner.distro->shell.shell, planner.for_user, notes);
    if (error || planner.for_environment.count == 0)
        return error;
    return shell_settings_for_environment(steps, environment, planner.for_environment);
}
