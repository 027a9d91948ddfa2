/* Runs a command that Windows has passed on, as if it were typed in the user's own terminal. */
#include "shared/cli/cli.h"

#include "shared/handshake/exchange.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/settings/settings.h"
#include "shared/side.h"
#include "shared/steps/verdict.h"
#include "wsl/os/linux.h"
#include "wsl/probe/probes.h"

#include <stdlib.h>
#include <unistd.h>

ExitCode command_from_windows(const Invocation *invocation)
{
    exchange_mark_start(os_variable(HOME_VARIABLE), os_variable(START_MARK_VARIABLE));
    ShellProbe probe =
        shell_probe_start(SHELL_AT_LOGIN, settings_load(os_variable(HOME_VARIABLE)).probe_timeout);
    ShellFacts shell = shell_probe_finish(&probe);
    if (!shell.known)
        print_error(TR("Going on without your terminal's settings. %s"), shell.error);
    FOR_EACH (const char *, variable, shell.variables) {
        const char *name = str_until(*variable, "=");
        if (!str_starts(name, "WSL") && str_contains(*variable, "="))
            setenv(name, str_behind(*variable, "="), 1);
    }
    /* Windows has made every path of its own absolute. */
    if (*user_home() && chdir(user_home()) != 0)
        print_error(TR("Your home folder %s cannot be entered."), user_home());
    FOR_EACH (const char *, word, invocation->operands)
        if (str_eq(invocation->operands.items[0], "run") && path_is_windows_absolute(*word))
            *word = linux_path_of_typed(*word);
    if (!str_empty(os_variable(STAGE_VARIABLE)))
        verdict_become_stage();
    return cli_main(invocation->operands);
}
