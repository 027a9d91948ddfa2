#include "wsl/link/windows.h"

#include "shared/base/unicode.h"
#include "shared/conf/parse.h"
#include "shared/handshake/cache.h"
#include "shared/handshake/exchange.h"
#include "shared/os/files.h"
#include "shared/os/task.h"
#include "shared/probe/file.h"
#include "shared/side.h"
#include "wsl/link/remembered.h"
#include "wsl/os/linux.h"
#include "wsl/os/mounts.h"
#include "wsl/probe/probes.h"

#include <string.h>

enum { CMD_TIMEOUT_MS = 10000 };

/* C: comes first. Network drives are left out, since a dead one blocks every look at it. */
static StrList drive_folders(void)
{
    StrList first = {0};
    StrList rest = {0};
    Mounts mounts = mounts_now();
    FOR_EACH (const Mount, mount, mounts)
        if (mount->may_be_drive &&
            (!mount->windows_path || strlen(mount->windows_path) == strlen("C:")))
            strlist_add_once(str_eq_nocase(mount->windows_path, "C:") ? &first : &rest,
                             mount->point);
    strlist_extend(&first, rest);
    return first;
}

static const char *find_cmd(StrList drives)
{
    FOR_EACH (const char *, drive, drives) {
        const char *path = path_join(*drive, "Windows/System32/cmd.exe");
        if (file_exists(path))
            return path;
    }
    return os_find_program("cmd.exe", os_variable("PATH"));
}

static bool has_interop_handler(void)
{
    return file_exists("/proc/sys/fs/binfmt_misc/WSLInterop") ||
           file_exists("/proc/sys/fs/binfmt_misc/WSLInterop-late");
}

/* `set` prints the values as they are, where `echo` would obey an & in a user's name. /u asks for
 * UTF-16, and /d keeps the user's AutoRun commands out. */
static Contact ask_windows_variables(const char *cmd, StrList *variables)
{
    if (!cmd)
        return (Contact){.obstacle = OBSTACLE_NO_DRIVE};
    /* The user can replace a file on that drive, so root must not run one. */
    Task task = task_start(&(OsCommand){.argv = STRLIST(cmd, "/d", "/u", "/c", "set"),
                                        .folder = path_parent(cmd),
                                        .user = sudo_user()},
                           CMD_TIMEOUT_MS);
    task_finish(&task);
    *variables = str_split(unicode_decode_output(task.state.output), "\r\n");
    if (task_succeeded(&task))
        return (Contact){0};
    if (!has_interop_handler())
        return (Contact){.obstacle = OBSTACLE_NO_INTEROP};
    const char *cause =
        task.timed_out ? TR("it hangs") : str_format(TR("it ends with code %lld"), task.state.code);
    return (Contact){.obstacle = OBSTACLE_NO_REPLY,
                     .message = str_format(TR("Even cmd.exe cannot be run: %s."),
                                           str_or(task.start.text, cause))};
}

static const char *folder_in(StrList variables, const char *name)
{
    FOR_EACH (const char *, line, variables) {
        const char *equals = strchr(*line, '=');
        if (equals && equals[1] && str_eq_nocase(str_between(*line, equals), name))
            return to_linux_path(equals + 1);
    }
    return NULL;
}

static const char *exe_beside(void)
{
    const char *beside = path_join(os_program_folder(), "wslcuda.exe");
    return file_is_executable(beside) ? beside : NULL;
}

static const char *find_exe(const char *local_app_data)
{
    if (exe_beside())
        return exe_beside();
    const char *on_path = os_find_program("wslcuda.exe", os_variable("PATH"));
    if (on_path || !local_app_data)
        return on_path;
    const char *installed = path_join(local_app_data, "Programs/wslcuda/wslcuda.exe");
    return file_exists(installed) ? installed : NULL;
}

static const char *chosen_home(void)
{
    const char *home = os_variable(HOME_VARIABLE);
    if (str_empty(home))
        return NULL;
    return path_is_windows_absolute(home) ? to_linux_path(home) : os_absolute_path(home);
}

/* Where Windows has started the companion, it has said all that cmd.exe would. */
static bool link_from_start(WindowsLink *link)
{
    if (!link->home || !mounts_on_drive(mounts_now(), os_program_folder()) || !exe_beside())
        return false;
    link->program = exe_beside();
    link->folder = os_program_folder();
    return true;
}

static WindowsLink find_windows(void)
{
    WindowsLink link = {.home = chosen_home()};
    if (probe_platform() == PLATFORM_LINUX) {
        link.contact.obstacle = OBSTACLE_NO_WINDOWS;
        return link;
    }
    Conf wsl_conf = conf_parse(CONF_WSL_CONF, probe_file(WSL_CONF).content);
    if (!conf_flag(&wsl_conf, "interop.enabled", true)) {
        link.contact.obstacle = OBSTACLE_INTEROP_DISABLED;
        return link;
    }
    if (has_interop_handler() && (link_from_start(&link) || recall_windows_link(&link)))
        return link;
    StrList variables = {0};
    const char *cmd = find_cmd(drive_folders());
    link.contact = ask_windows_variables(cmd, &variables);
    if (link.contact.obstacle)
        return link;
    link.folder = path_parent(cmd);
    const char *local_app_data = folder_in(variables, "LOCALAPPDATA");
    if (!link.home)
        link.home = folder_in(variables, HOME_VARIABLE);
    if (!link.home && local_app_data)
        link.home = path_join(local_app_data, "wslcuda");
    link.program = find_exe(local_app_data);
    if (!link.program)
        link.contact.obstacle = OBSTACLE_NO_PROGRAM;
    else if (!link.home)
        link.contact =
            (Contact){.obstacle = OBSTACLE_NO_HOME,
                      .message = TR("%LOCALAPPDATA% is on no drive that is mounted here.")};
    return link;
}

const WindowsLink *windows_link(void)
{
    static WindowsLink link;
    static bool searched;
    if (!searched)
        link = find_windows();
    searched = true;
    return &link;
}

OsCommand windows_command(const WindowsLink *link)
{
    /* Windows fails a start from a folder that it cannot open. */
    bool is_on_drive = mounts_on_drive(mounts_now(), os_absolute_path("."));
    OsCommand command = {.argv = STRLIST(link->program),
                         .folder = is_on_drive ? NULL : link->folder,
                         .user = sudo_user()};
    if (!str_empty(os_variable(HOME_VARIABLE)))
        command.environment =
            exchange_share_variable(command.environment, HOME_VARIABLE, link->home, "/p");
    return command;
}

const char *windows_home_by_search(void)
{
    if (chosen_home())
        return chosen_home();
    const char *found = NULL;
    StrList drives = drive_folders();
    FOR_EACH (const char *, drive, drives) {
        const char *users = path_join(*drive, "Users");
        StrList accounts = folder_names(users);
        FOR_EACH (const char *, account, accounts) {
            const char *home = path_join(path_join(users, *account), "AppData/Local/wslcuda");
            if (!file_exists(cache_host_path(home)) || (found && file_is_same(found, home)))
                continue;
            if (found)
                return NULL;
            found = home;
        }
    }
    return found;
}

const char *distro_name(void)
{
    static const char *name;
    if (name)
        return name;
    name = os_variable("WSL_DISTRO_NAME");
    if (str_empty(name)) {
        /* sudo drops the variable, but the root's Windows path is \\wsl.localhost\NAME\. */
        StrList parts = str_split(run_wslpath("-w", "/"), "\\");
        name = parts.count == 2 ? parts.items[1] : "";
    }
    return name;
}
