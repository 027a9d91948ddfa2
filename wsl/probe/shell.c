#include "probe/probes.h"

#include "handshake/exchange.h"
#include "os/files.h"
#include "side.h"

#include <pwd.h>
#include <string.h>
#include <unistd.h>

/* Follows the shell to Windows and back, so that a start-up file that runs wslcuda.exe cannot start
 * shell after shell. */
#define NESTING_VARIABLE "WSLCUDA_ASKING_SHELL"

static const char *value_in(StrList variables, const char *name)
{
    const char *prefix = str_format("%s=", name);
    FOR_EACH (const char *, variable, variables)
        if (str_starts(*variable, prefix))
            return str_after(*variable, prefix);
    return NULL;
}

/* Only these few are kept: the facts are stored and shared, and an environment holds secrets. */
static ShellFacts facts_of(const char *shell, StrList variables)
{
    return (ShellFacts){.known = true,
                        .shell = shell,
                        .path = value_in(variables, "PATH"),
                        .cuda_home = value_in(variables, "CUDA_HOME"),
                        .cuda_path = value_in(variables, "CUDA_PATH"),
                        .ld_library_path = value_in(variables, "LD_LIBRARY_PATH"),
                        .conda_prefix = value_in(variables, "CONDA_PREFIX"),
                        .limits_devices = value_in(variables, "CUDA_VISIBLE_DEVICES") != NULL,
                        .cuda_visible_devices = value_in(variables, "CUDA_VISIBLE_DEVICES")};
}

static const char *login_shell(void)
{
    const char *named = sudo_user() ? NULL : os_variable("SHELL");
    if (!str_empty(named))
        return named;
    const struct passwd *account = sudo_user() ? getpwnam(sudo_user()) : getpwuid(getuid());
    return str_format("%s", str_or(account ? account->pw_shell : NULL, "/bin/sh"));
}

ShellProbe shell_probe_start(ShellSource source, int timeout_seconds)
{
    ShellProbe probe = {.source = source, .shell = login_shell()};
    if (source == SHELL_AT_LOGIN && os_variable(NESTING_VARIABLE))
        probe.source = SHELL_NOT_AVAILABLE;
    if (probe.source != SHELL_AT_LOGIN)
        return probe;

    /* The script is the same in sh, bash, zsh, fish and csh. csh takes -l only as its sole option.
     */
    probe.mark = random_id();
    OsCommand command = {
        .argv = STRLIST(probe.shell),
        .user = sudo_user(),
        .folder = folder_exists(user_home()) ? user_home() : "/",
        .environment = exchange_share_variable(STRLIST(HOME_VARIABLE), NESTING_VARIABLE, "1", "")};
    if (!str_ends(probe.shell, "csh"))
        strlist_add(&command.argv, "-l");
    strlist_extend(&command.argv, STRLIST("-i", "-c",
                                          str_format("echo %s:begin; /usr/bin/env -0; echo %s:end",
                                                     probe.mark, probe.mark)));
    if (sudo_user())
        strlist_extend(&command.environment, STRLIST(str_format("HOME=%s", user_home()),
                                                     str_format("USER=%s", sudo_user()),
                                                     str_format("LOGNAME=%s", sudo_user()),
                                                     str_format("SHELL=%s", probe.shell)));
    probe.task = task_start(&command, timeout_seconds * 1000LL);
    return probe;
}

/* Start-up files may print anything, so only what stands between the marks counts. */
static StrList variables_between_marks(const ShellProbe *probe)
{
    Bytes output = probe->task.state.output;
    const char *begin = str_format("%s:begin\n", probe->mark);
    size_t at = bytes_find(output, 0, begin) + strlen(begin);
    size_t end = bytes_find(output, at, str_format("%s:end\n", probe->mark));
    StrList variables = {0};
    while (end < output.size && at < end) {
        size_t length = strnlen(output.data + at, end - at);
        strlist_add(&variables, mem_copy(output.data + at, length));
        at += length + 1;
    }
    return variables;
}

ShellFacts shell_probe_finish(ShellProbe *probe)
{
    StrList variables = {0};
    if (probe->source == SHELL_OF_CALLER) {
        for (char **variable = environ; *variable; variable++)
            strlist_add(&variables, *variable);
        return facts_of(probe->shell, variables);
    }
    ShellFacts unknown = {
        .shell = probe->shell,
        .error = TR("wslcuda was not started from it, and did not ask your login shell.")};
    if (probe->source == SHELL_NOT_AVAILABLE)
        return unknown;

    task_finish(&probe->task);
    variables = variables_between_marks(probe);
    if (variables.count > 0)
        return facts_of(probe->shell, variables);
    if (!probe->task.process)
        unknown.error = str_format(TR("Your login shell %s cannot be started: %s."), probe->shell,
                                   probe->task.start.text);
    else
        unknown.error = str_format(
            probe->task.timed_out
                ? TR("Your login shell %s did not answer in time; run wslcuda in its terminal.")
                : TR("Your login shell %s ended without an answer; run wslcuda in its terminal."),
            probe->shell);
    return unknown;
}
