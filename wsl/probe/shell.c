#include "wsl/probe/probes.h"

#include "shared/os/home.h"
#include "shared/os/os.h"
#include "shared/os/variables.h"

/* A carriage return at the end of some other folder costs no GPU anything. */
static void find_carriage_returns(ShellFacts *shell)
{
    shell->carriage_returns.items = NULL;
    shell->carriage_returns.count = 0;
    StrList names = STRLIST("CUDA_HOME", "CUDA_PATH", "PATH", "LD_LIBRARY_PATH");
    FOR_EACH (const char *, name, names) {
        const char *value = variable_in(shell->variables, *name);
        StrList items = str_contains(value, "\r") ? variable_items(*name, value) : (StrList){0};
        FOR_EACH (const char *, item, items)
            if (str_contains(*item, "\r") &&
                (str_starts(*name, "CUDA") || str_contains(str_lower(*item), "cuda")))
                *LIST_ADD(shell->carriage_returns) = (CarriageReturn){*name, *item, {0}};
    }
}

void shell_facts_take(ShellFacts *shell, StrList variables)
{
    shell->variables = variables;
    shell->path = variable_in(variables, "PATH");
    shell->cuda_home = variable_in(variables, "CUDA_HOME");
    shell->cuda_path = variable_in(variables, "CUDA_PATH");
    shell->ld_library_path = variable_in(variables, "LD_LIBRARY_PATH");
    shell->conda_prefix = variable_in(variables, "CONDA_PREFIX");
    shell->cuda_visible_devices = variable_in(variables, "CUDA_VISIBLE_DEVICES");
    shell->limits_devices = shell->cuda_visible_devices != NULL;
    find_carriage_returns(shell);
}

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
