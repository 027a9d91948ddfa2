/* Runs the companion in a distro, on this terminal. */
#include "win/link/distro_peer.h"

#include "shared/checks/checks.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/side.h"
#include "shared/steps/verdict.h"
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

static Error find_way(const Registration *distro, const char **found)
{
    StrList ways = companion_ways();
    Error first_error = NULL;
    FOR_EACH (const char *, way, ways) {
        StrList question = companion_arguments(distro, *way);
        strlist_add(&question, "--version");
        Task task = wsl_start(question, settings_load(side_home()).start_timeout * 1000LL);
        Error error = wsl_finish(&task);
        *found = *way;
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

/* Who runs matters only if a stopped distro must not be started. */
static Error obstacle_to_starting(HostFacts *host, const Registration *distro)
{
    Contact contact = {.obstacle = obstacle_to_asking(host, distro)};
    if (contact.obstacle && contact.obstacle != OBSTACLE_NO_PROGRAM) {
        Task listing = wsl_start_listing();
        learn_who_runs(host, &listing);
        contact.obstacle = obstacle_to_asking(host, distro);
    }
    if (!contact.obstacle || contact.obstacle == OBSTACLE_NO_PROGRAM)
        return NULL;
    return obstacle_text(&contact, false);
}

typedef struct {
    const Registration *distro;
    StrList words;
    const char *change_id;
    bool as_root;
    Task task;
    bool has_started;
} Passing;

static Error pass_by(const char *way, Passing *passing)
{
    StrList arguments = passing->as_root ? STRLIST("--user", "root") : (StrList){0};
    strlist_extend(&arguments, companion_arguments(passing->distro, way));
    strlist_extend(&arguments, STRLIST("from-windows", "--"));
    strlist_extend(&arguments, passing->words);
    OsCommand command;
    Error refusal = wsl_command(arguments, &command);
    if (refusal)
        return str_format(TR("wsl.exe was not run: %s."), refusal);
    command.shares_streams = true;
    command.prints_to_errors = console_is_reserved() && !strlist_has(passing->words, "--json");
    const char *nonce = random_id();
    StrList *changes = &command.environment;
    if (side_home() && folder_make_all(side_home()).code == OS_OK)
        *changes = exchange_share_variable(*changes, HOME_VARIABLE, side_home(), "/p");
    if (!str_empty(os_variable("NO_COLOR")))
        *changes = exchange_share_variable(*changes, "NO_COLOR", "1", "");
    *changes =
        exchange_share_variable(*changes, CHANGE_ID_VARIABLE, str_or(passing->change_id, ""), "");
    *changes = exchange_share_variable(*changes, START_MARK_VARIABLE, nonce, "");
    *changes = exchange_share_variable(*changes, STAGE_VARIABLE, verdict_is_stage() ? "1" : "", "");
    passing->task = task_run(&command);
    passing->has_started = exchange_take_mark(side_home(), nonce) || task_succeeded(&passing->task);
    return NULL;
}

/* The usual way is tried at once. Only if it may not have started are all ways asked, and a command
 * is never run again by a way that does start. */
static Error pass_along(Passing *passing)
{
    const char *usual = companion_ways().items[0];
    /* An open first-run prompt would hold the command for ever, and the question has a deadline. */
    bool tries_first = !passing->distro->awaits_first_run;
    Error error = tries_first ? pass_by(usual, passing) : NULL;
    if (error || passing->has_started)
        return error;
    const char *way = NULL;
    error = find_way(passing->distro, &way);
    if (error || (tries_first && str_eq(way, usual)))
        return error;
    return pass_by(way, passing);
}

static ExitCode pass_to(const char *name, Passing passing)
{
    HostFacts host = {0};
    Error error = find_distro(&host, name, &passing.distro);
    if (!error && passing.distro)
        error = obstacle_to_starting(&host, passing.distro);
    if (!error && passing.distro)
        error = pass_along(&passing);
    /* The name is that of a distro which was there, so its absence is no wrong usage. */
    if (error)
        return exit_with(error_with_code(EXIT_INCOMPLETE, error));
    const OsProcessState *state = &passing.task.state;
    long long highest = str_eq(passing.words.items[0], "run") ? UCHAR_MAX : EXIT_INCOMPLETE;
    if (passing.task.process && !state->crashed && state->code >= 0 && state->code <= highest)
        return (ExitCode)state->code;
    return exit_with(str_format(TR("wslcuda in %s ended abnormally."), name));
}

static ExitCode run(const char *name, StrList words, const char *change_id)
{
    return pass_to(name, (Passing){.words = words, .change_id = change_id});
}

ExitCode run_companion_as_root(const char *distro, StrList words)
{
    return pass_to(distro, (Passing){.words = words, .as_root = true});
}

const DistroPeer *const side_distro_peer =
    &(const DistroPeer){choose, path_for_distro, is_windows_environment, run};
