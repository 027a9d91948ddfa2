/* A change under sudo is still the caller's: the last three of steps/history.h. */
#include "shared/steps/history.h"

#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "shared/settings/settings.h"
#include "shared/side.h"
#include "shared/steps/leftovers.h"
#include "wsl/os/sudo.h"
#include "wsl/probe/probes.h"

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const char *state_folder;
    uid_t user;
    gid_t group;
} Caller;

/* sudo drops the variable, so the caller's shell is asked for it. */
static const char *callers_state_home(void)
{
    if (state_home_before_sudo())
        return state_home_before_sudo();
    ShellProbe probe = shell_probe_start(SHELL_AT_LOGIN, settings_load(side_home()).probe_timeout);
    return variable_in(shell_probe_finish(&probe).variables, "XDG_STATE_HOME");
}

static const Caller *caller(void)
{
    static Caller found;
    static bool has_looked;
    const struct passwd *account = !has_looked && sudo_user() ? getpwnam(sudo_user()) : NULL;
    has_looked = true;
    if (!account || account->pw_uid == 0 || !folder_exists(account->pw_dir))
        return &found;
    found = (Caller){.user = account->pw_uid, .group = account->pw_gid};
    found.state_folder = state_folder_of(callers_state_home(), user_home());
    return &found;
}

const char *side_callers_state_folder(void)
{
    return caller()->state_folder;
}

void side_use_callers_rights(bool uses)
{
    /* The real ids change too, since access() goes by them. The saved ones stay root's. */
    uid_t user = uses ? caller()->user : 0;
    gid_t group = uses ? caller()->group : 0;
    if (setresgid(group, group, 0) != 0 || setresuid(user, user, 0) != 0)
        exit(exit_with(TR("The rights of sudo's caller cannot be taken. Run it without sudo.")));
}

Error side_fit_steps_to_caller(Steps steps)
{
    if (!side_callers_state_folder())
        return NULL;
    bool needs_callers_tools = false;
    side_use_callers_rights(true);
    FOR_EACH (Step, step, steps) {
        if (step_is_on_file(step) || step->kind == STEP_LINK)
            step->as_root |= step->argv.count > 0 || os_needs_root(step->path);
        else
            needs_callers_tools |= !step->as_root;
    }
    side_use_callers_rights(false);
    return needs_callers_tools
               ? error_refused(TR("Run it without sudo, so that the files are yours."))
               : NULL;
}
