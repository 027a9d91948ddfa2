/* Where a toolkit goes on Linux, and how shells come to use it. */
#include "shared/install/own_side.h"

#include "shared/install/known_environments.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "wsl/change/shell_settings.h"
#include "wsl/os/linux.h"

bool side_is_under_sudo(void)
{
    return sudo_user() != NULL;
}

const char *side_usual_prefix(const ToolkitInstall *install)
{
    return str_format("%s/cuda-%s",
                      install->request->for_system ? "/usr/local"
                                                   : path_join(user_home(), ".local"),
                      install->cuda);
}

Error side_refuse_prefix(const char *prefix)
{
    if (!str_contains(prefix, ":") && !str_contains(prefix, " "))
        return NULL;
    return str_format(TR("nvcc does not work in a path with a space or a colon, such as %s. "
                         "Name another with --prefix."),
                      prefix);
}

static StrList settings_of(const Selection *selection)
{
    StrList settings = STRLIST(str_format("CUDA_HOME=%s", selection->root));
    if (selection->is_chosen && !str_empty(selection->distro->shell.cuda_path))
        strlist_add(&settings, str_format("CUDA_PATH=%s", selection->root));
    return settings;
}

Error side_plan_selection(const Selection *selection, Steps *steps, StrList *notes)
{
    if (selection->environment)
        return shell_settings_for_environment(steps, selection->environment,
                                              settings_of(selection));
    return shell_settings_for_user(steps, selection->distro->shell.shell, settings_of(selection),
                                   notes);
}

Goal side_selection_goal(const Selection *selection)
{
    return shell_settings_goal(selection->environment, settings_of(selection));
}

Error side_plan_deselection(const DistroFacts *distro, const char *root, Steps *steps,
                            StrList *notes)
{
    Error error = shell_settings_remove_for_user(steps, distro->shell.shell, root, notes);
    Environments environments = known_environments(distro);
    FOR_EACH (const Environment, environment, environments)
        if (!error)
            error = shell_settings_remove_for_environment(steps, environment, root);
    return error;
}
