/* Runs the companion in a distro, on this terminal. */
#include "shared/side.h"

#include "shared/checks/checks.h"
#include "shared/handshake/peer.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "win/link/ask_distro.h"
#include "win/link/wsl_exe.h"
#include "win/probe/probes.h"

#include <limits.h>

static Error find_distro(HostFacts *host, const char *wanted, const Registration **distro)
{
    probe_wsl_side(host);
    Error error = choose_main_distro(host->distros, wanted, distro);
    if (!error && !*distro)
        return TR("This is a job for a distro, and there is none yet. See wslcuda status.");
    return error;
}

static Error choose(const char *wanted, const char **name)
{
    HostFacts host = {0};
    const Registration *distro = NULL;
    Error error = find_distro(&host, wanted, &distro);
    *name = distro ? distro->name : NULL;
    return error;
}

/* Once the terminal is shared, a companion that did not start looks like one that exits with 1. */
static Error find_way(const Registration *distro, StrList *arguments)
{
    StrList ways = companion_ways();
    Error first_error = NULL;
    FOR_EACH (const char *, way, ways) {
        StrList question = companion_arguments(distro, *way);
        strlist_add(&question, "--version");
        Task task = wsl_start(question, settings_load(side_home()).start_timeout * 1000LL);
        Error error = wsl_finish(&task);
        *arguments = companion_arguments(distro, *way);
        if (!error)
            return NULL;
        bool is_last = way == ways.items + ways.count - 1;
        if (!first_error || (is_lack_of_execute_bit(first_error) && !is_last))
            first_error = error;
        if (task.timed_out)
            break;
    }
    return str_format(TR("wslcuda could not be started in %s. %s"), distro->name, first_error);
}

static Error make_command(const char *name, StrList words, OsCommand *command)
{
    HostFacts host = {0};
    const Registration *distro = NULL;
    Error error = find_distro(&host, name, &distro);
    if (error || !distro)
        return str_or(error, "");
    Task listing = wsl_start_listing();
    learn_who_runs(&host, &listing);
    Contact contact = {.obstacle = obstacle_to_asking(&host, distro)};
    if (contact.obstacle && contact.obstacle != OBSTACLE_NO_PROGRAM)
        return obstacle_text(&contact, false);
    StrList arguments = {0};
    if ((error = find_way(distro, &arguments)))
        return error;
    strlist_extend(&arguments, STRLIST("from-windows", "--"));
    strlist_extend(&arguments, words);
    error = wsl_command(arguments, command);
    return error ? str_format(TR("wsl.exe was not run: %s."), error) : NULL;
}

static ExitCode run(const char *distro, StrList words, const char *change_id)
{
    OsCommand command = {0};
    /* The name is that of a distro which was there, so its absence is no wrong usage. */
    Error error = make_command(distro, words, &command);
    if (error)
        return exit_with(error_with_code(EXIT_INCOMPLETE, error));
    command.shares_streams = true;
    command.prints_to_errors = console_is_reserved() && !strlist_has(words, "--json");
    StrList *changes = &command.environment;
    if (side_home() && folder_make_all(side_home()).code == OS_OK)
        *changes = exchange_share_variable(*changes, HOME_VARIABLE, side_home(), "/p");
    if (!str_empty(os_variable("NO_COLOR")))
        *changes = exchange_share_variable(*changes, "NO_COLOR", "1", "");
    *changes = exchange_share_variable(*changes, CHANGE_ID_VARIABLE, str_or(change_id, ""), "");
    Task task = task_run(&command);
    long long highest = str_eq(words.items[0], "run") ? UCHAR_MAX : EXIT_INCOMPLETE;
    if (task.process && !task.state.crashed && task.state.code >= 0 && task.state.code <= highest)
        return (ExitCode)task.state.code;
    return exit_with(str_format(TR("wslcuda in %s ended abnormally."), distro));
}

const DistroPeer *const side_distro_peer =
    &(const DistroPeer){choose, path_for_distro, is_windows_environment, run};
