#include "wsl/probe/probes.h"

#include "shared/os/home.h"
#include "shared/os/os.h"
#include "shared/os/variables.h"
#include "shared/software/software.h"

ShellProbe shell_probe_start(ShellSource source, int timeout_seconds)
{
    ShellProbe probe = {.source = source};
    if (source != SHELL_OF_CALLER && is_inside_question())
        probe.source = SHELL_NOT_AVAILABLE;
    if (probe.source == SHELL_AT_LOGIN || probe.source == SHELL_AFRESH)
        probe.question = terminal_ask(login_of_user(source == SHELL_AFRESH, timeout_seconds));
    return probe;
}

ShellFacts shell_probe_finish(ShellProbe *probe)
{
    Terminal terminal = {0};
    if (probe->source == SHELL_OF_CALLER)
        terminal.variables = os_variables();
    else if (probe->source == SHELL_NOT_AVAILABLE)
        terminal.error = TR("wslcuda was not started from it, and did not ask your login shell.");
    else
        terminal = terminal_await(&probe->question);

    ShellFacts shell = {.known = terminal.variables.count > 0 || !terminal.error,
                        .error = terminal.error,
                        .shell = login_shell(),
                        .variables = STRLIST(str_format("HOME=%s", user_home()))};
    if (!shell.known)
        return shell;
    if (probe->source == SHELL_OF_CALLER || sudo_user())
        shell.folder = os_real_path(".");
    shell_facts_take(&shell, terminal.variables);
    return shell;
}
