/* Turns a distro's repairs into steps. */

#include "shared/checks/config_lines.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/steps/own_side.h"
#include "wsl/change/apt.h"
#include "wsl/change/lines.h"
#include "wsl/change/shell_settings.h"
#include "wsl/install/builder.h"
#include "wsl/os/linux.h"

typedef struct {
    const Facts *facts;
    const DistroFacts *distro;
    Steps *steps;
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

static Error edit_wsl_conf(Planner *planner, const Repair *repair)
{
    Error error = NULL;
    Step *step = steps_edit(planner->steps, STEP_WSL_CONF, WSL_CONF, &error);
    if (!step)
        return error;
    step->as_root = needs_root(WSL_CONF);
    step->description = STRLIST(TR("WSL reads this file when the distro next starts."));
    if (repair->kind == REPAIR_SET_WSL_CONF) {
        error = step_put(step, repair->name, repair->value);
        /* Other lines may have been mended too, so undo goes by lines. */
        step->keys = (StrList){0};
        return error;
    }
    MendOptions options = mend_options(&planner->facts->host, repair->was_named);
    error = conf_mend(CONF_WSL_CONF, step->after.content, options, &step->after.content);
    if (repair->was_named)
        step->after.content = without_keys(step->after.content, repair->words);
    return error ? str_format(WSL_CONF ": %s", error) : NULL;
}

static void add_link(Planner *planner, const Repair *repair)
{
    if (file_exists(repair->name) || link_target(repair->name)) {
        if (!file_is_same(repair->name, repair->value))
            print_wrapped(0,
                          str_format(TR("%s exists already, and stays as it is."), repair->name));
        return;
    }
    *LIST_ADD(*planner->steps) = (Step){.kind = STEP_LINK,
                                        .as_root = needs_root(repair->name),
                                        .path = repair->name,
                                        .after = {true, bytes_of(repair->value)},
                                        .new_folders = missing_folders_of(repair->name)};
}

/* If the line is there already, the command that applies it is what is left to do. */
static Error add_line(Planner *planner, const Repair *repair)
{
    Error error = steps_add_line(planner->steps, repair->name, repair->value);
    Step *step = error ? NULL : steps_edit_text(planner->steps, repair->name, &error);
    if (step && step_changes_something(step))
        step->argv = repair->words;
    else if (step)
        *LIST_ADD(*planner->steps) =
            (Step){.kind = STEP_COMMAND, .as_root = true, .argv = repair->words};
    return error;
}

static void add_command(Planner *planner, const Repair *repair)
{
    Step step = {.kind = STEP_COMMAND,
                 .as_root = true,
                 .argv = repair->words,
                 .undo_argv = repair->undo_words,
                 .lasting = repair->value};
    if (repair->name) {
        const char *backup = str_format("%s.%.8s.bak", repair->name, random_id());
        *LIST_ADD(*planner->steps) = (Step){.kind = STEP_COMMAND,
                                            .as_root = true,
                                            .argv = STRLIST("cp", "-p", repair->name, backup),
                                            .undo_argv = STRLIST("mv", backup, repair->name)};
    }
    *LIST_ADD(*planner->steps) = step;
}

static Error plan_one(Planner *planner, const Repair *repair)
{
    const char *setting = str_format("%s=%s", str_or(repair->name, ""), str_or(repair->value, ""));
    switch (repair->kind) {
    case REPAIR_MEND_WSL_CONF:
    case REPAIR_SET_WSL_CONF:
        return edit_wsl_conf(planner, repair);
    case REPAIR_REPLACE_LINE:
        return repair_line(repair, planner->steps);
    case REPAIR_ADD_LINE:
        return add_line(planner, repair);
    case REPAIR_SET_FOR_USER:
        strlist_add_once(&planner->for_user, setting);
        break;
    case REPAIR_SET_FOR_ENVIRONMENT:
        strlist_add_once(&planner->for_environment, setting);
        break;
    case REPAIR_LINK:
        add_link(planner, repair);
        break;
    case REPAIR_RUN:
        add_command(planner, repair);
        break;
    case REPAIR_PACKAGES:
        return builder_plan_filling(&planner->distro->python, repair->recipe, planner->steps);
    case REPAIR_REMOVE_DRIVER:
        if (plan_driver_removal(planner->distro, repair->words, planner->steps))
            strlist_add_once(&planner->for_user, "LD_LIBRARY_PATH=" WSL_LIB);
        break;
    default:
        break;
    }
    return NULL;
}

Error side_plan_repairs(const Facts *facts, Repairs repairs, StrList allowed, Steps *steps)
{
    (void)allowed;
    Planner planner = {facts, &facts->distros.items[0].facts, steps, {0}, {0}};
    const Environment *environment = &planner.distro->python.environment;
    Error error = repair_lists(planner.distro, repairs, steps);
    FOR_EACH (const Repair, repair, repairs)
        if (!error)
            error = plan_one(&planner, repair);
    if (!error && planner.for_user.count > 0)
        error = shell_settings_for_user(steps, planner.distro->shell.shell, planner.for_user);
    if (error || planner.for_environment.count == 0)
        return error;
    return shell_settings_for_environment(steps, environment, planner.for_environment);
}
