/* A distro's part in changing things, and its places. */
#include "shared/side.h"

#include "shared/checks/checks.h"
#include "shared/handshake/exchange.h"
#include "shared/handshake/peer.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/probe/config_paths.h"
#include "shared/steps/own_side.h"
#include "wsl/link/windows.h"
#include "wsl/os/mounts.h"
#include "wsl/os/sudo.h"
#include "wsl/probe/probes.h"

#include <pwd.h>

const bool side_is_windows = false;

const WslControl *const side_wsl_control = NULL;
const UserVariables *const side_user_variables = NULL;
const DistroPeer *const side_distro_peer = NULL;

const char *side_name(void)
{
    return side_windows_peer() ? str_or(distro_name(), TR("this distro")) : "Linux";
}

const char *side_state_folder(void)
{
    /* Under sudo these variables may still be the user's, who could not use what root leaves there.
     */
    const struct passwd *root = sudo_user() ? getpwuid(0) : NULL;
    if (root)
        return state_folder_of(NULL, root->pw_dir);
    return state_folder_of(os_variable("XDG_STATE_HOME"), os_variable("HOME"));
}

const char *side_home(void)
{
    return str_or(windows_link()->home, side_state_folder());
}

const char *side_path_of_windows(const char *path)
{
    return to_linux_path(path);
}

const char *side_wslconfig_path(void)
{
    return NULL;
}

Machine side_probe_machine(const Conf *conf)
{
    Machine machine = {0};
    probe_config_paths(conf, (Registrations){0}, to_linux_path, &machine);
    return machine;
}

static Error obstacle_to_windows(void)
{
    const Contact *contact = &windows_link()->contact;
    return contact->obstacle ? obstacle_text(contact, true) : NULL;
}

static ExitCode run_on_windows(StrList words, const char *change_id)
{
    const WindowsLink *link = windows_link();
    OsCommand command = windows_command(link);
    command.shares_streams = true;
    command.prints_to_errors = console_is_reserved() && !strlist_has(words, "--json");
    strlist_extend(&command.argv, words);
    if (!str_empty(os_variable("NO_COLOR")))
        command.environment = exchange_share_variable(command.environment, "NO_COLOR", "1", "");
    if (change_id)
        command.environment =
            exchange_share_variable(command.environment, CHANGE_ID_VARIABLE, change_id, "");

    Task task = task_run(&command);
    if (task.process && !task.state.crashed && task.state.code <= EXIT_INCOMPLETE)
        return (ExitCode)task.state.code;
    if (task.process)
        print_error(TR("%s ended abnormally, with code %lld."), link->program, task.state.code);
    else
        print_error(TR("%s cannot be started: %s."), link->program, task.start.text);
    return EXIT_INCOMPLETE;
}

const WindowsPeer *side_windows_peer(void)
{
    static const WindowsPeer peer = {obstacle_to_windows, to_windows_path, run_on_windows};
    return probe_platform() == PLATFORM_LINUX ? NULL : &peer;
}
