/* Windows' part in changing things, and its places. */
#include "shared/side.h"

#include "shared/handshake/peer.h"
#include "shared/os/files.h"
#include "shared/steps/history.h"
#include "shared/steps/own_side.h"
#include "win/link/wsl_exe.h"
#include "win/os/win32.h"
#include "win/probe/probes.h"

enum { SHUTDOWN_TIMEOUT_MS = 120000 };

const bool side_is_windows = true;

const char *side_name(void)
{
    return "Windows";
}

const char *side_home(void)
{
    const char *chosen = os_variable(HOME_VARIABLE);
    if (!str_empty(chosen))
        return os_absolute_path(chosen);
    const char *local_app_data = os_variable("LOCALAPPDATA");
    if (str_empty(local_app_data) && profile_folder())
        local_app_data = path_join(profile_folder(), "AppData\\Local");
    return str_empty(local_app_data) ? NULL : path_join(local_app_data, "wslcuda");
}

const char *side_state_folder(void)
{
    return side_home();
}

const char *side_callers_state_folder(void)
{
    return NULL;
}

void side_use_callers_rights(bool uses)
{
    (void)uses;
}

Error side_fit_steps_to_caller(Steps steps)
{
    (void)steps;
    return NULL;
}

const char *side_path_of_windows(const char *path)
{
    return path;
}

const char *side_wslconfig_path(void)
{
    const char *profile = profile_folder();
    return profile ? path_join(profile, ".wslconfig") : NULL;
}

Machine side_probe_machine(const Conf *conf)
{
    Registrations distros = {0};
    probe_distros(&distros);
    return probe_machine(conf, distros);
}

Machine side_measure_host(const Conf *conf)
{
    return side_probe_machine(conf);
}

static bool may_have_distros(void)
{
    Registrations distros = {0};
    return probe_distros(&distros) != SEEN_YES || distros.count > 0;
}

static Error list_running(StrList *names)
{
    if (!may_have_distros())
        return NULL;
    Task listing = wsl_start_listing();
    return wsl_finish_listing(&listing, names);
}

static Error stop_wsl(void)
{
    Task shutdown = wsl_start(STRLIST("--shutdown"), SHUTDOWN_TIMEOUT_MS);
    return wsl_finish(&shutdown);
}

const WslControl *const side_wsl_control =
    &(const WslControl){may_have_distros, list_running, stop_wsl};

const WindowsPeer *side_windows_peer(void)
{
    return NULL;
}
