#include "wsl/os/linux.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "wsl/os/sudo.h"

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

/* None of these can make a program load or run anything. */
static bool is_harmless(const char *name)
{
    return str_starts(name, "SUDO_") || str_starts(name, "WSL") || str_starts(name, "LC_") ||
           str_ends(str_lower(name), "_proxy") ||
           strlist_has(STRLIST("LANG", "LANGUAGE", "TERM", "NO_COLOR", "USER", "LOGNAME"), name);
}

const char *sudo_user(void)
{
    const char *user = os_variable("SUDO_USER");
    return geteuid() == 0 && !str_empty(user) && !str_eq(user, "root") ? user : NULL;
}

static const char *passed_state_home;

const char *state_home_before_sudo(void)
{
    return passed_state_home;
}

const char *state_folder_of(const char *state_home, const char *home)
{
    if (str_starts(state_home, "/"))
        return path_join(state_home, "wslcuda");
    return str_starts(home, "/") ? path_join(home, ".local/state/wslcuda") : NULL;
}

void drop_callers_settings(void)
{
    if (!sudo_user())
        return;
    StrList variables = os_variables();
    passed_state_home = variable_in(variables, "XDG_STATE_HOME");
    FOR_EACH (const char *, variable, variables)
        if (!is_harmless(str_until(*variable, "=")))
            unsetenv(str_until(*variable, "="));
    const struct passwd *root = getpwuid(0);
    setenv("HOME", root ? root->pw_dir : "/root", 1);
    setenv("PATH", SYSTEM_PATH, 1);
}
