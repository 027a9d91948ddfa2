/* Each side makes its own repairs. The one that was asked hands the other its share as `fix-here`.
 */
#include "cli/cli.h"

#include "commands/findings.h"
#include "commands/pass_on.h"
#include "report/report.h"
#include "steps/restart.h"

typedef struct {
    const Invocation *invocation;
    RunOptions options;
    Facts facts;
    Findings findings;
    StrList ids; /* Of the checks that get a repair. */
    Repairs own;
    StrList distros; /* From Windows: those that have a share. */
    bool windows_has_share, calls_for_restart;
    Steps steps;
} Job;

static bool is_named(const Job *job, const Finding *finding)
{
    return strlist_has_nocase(job->invocation->operands, finding->id);
}

static bool is_chosen(const Job *job, const Finding *finding, const Repair *repair)
{

    bool is_meant =
        is_named(job, finding) || (job->invocation->operands.count == 0 &&
                                   finding->status >= STATUS_WARN && !repair->must_be_named);
    /* A distro that ran these would be stopped in the middle. */
    return is_meant && !finding->cached_at && (!repair_stops_wsl(repair) || job->options.restart) &&
           (!repair_runs_wsl(repair) || side_is_windows);
}

static void choose(Job *job, const Finding *finding, Repair repair)
{
    repair.was_named = is_named(job, finding);
    strlist_add_once(&job->ids, finding->id);
    job->calls_for_restart |= repair.kind <= REPAIR_SET_WSL_CONF && !repair_runs_wsl(&repair);
    if (repair.kind == REPAIR_RESTART)
        return;
    if (repair_is_for_windows(&repair) == side_is_windows)
        *LIST_ADD(job->own) = repair;
    else if (side_is_windows && finding->half)
        strlist_add_once(&job->distros, finding->half->name);
    else
        job->windows_has_share = true;
}

static Error survey(Job *job)
{
    const Invocation *invocation = job->invocation;
    FOR_EACH (const char *, id, invocation->operands)
        if (!check_find(*id))
            return check_unknown(*id);
    StatusScope scope = {.distro = option_value(invocation, OPTION_DISTRO),
                         .environment = option_value(invocation, OPTION_ENV)};
    Error error = gather_facts(&scope, &job->facts);
    if (error)
        return error;
    job->findings = checks_run(&job->facts);
    /* The first half of a repair can be enough to clear its finding. */
    FOR_EACH (const DistroHalf, half, job->facts.distros)
        if (half->contact.freshness == FACTS_LIVE && half->facts.has_unfinished_change)
            strlist_add_once(&job->distros, half->name);
    FOR_EACH (const Finding, finding, job->findings) {
        FOR_EACH (const Repair, repair, finding->repairs)
            if (is_chosen(job, finding, repair))
                choose(job, finding, *repair);
    }
    return NULL;
}

static Invocation derived(const Job *job, const char *command, StrList operands)
{
    static const OptionId kept[] = {OPTION_DRY_RUN, OPTION_YES};
    Invocation other = {.command = command_named(command), .operands = operands};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        other.values[kept[i]] = job->invocation->values[kept[i]];
    return other;
}

static ExitCode repair_this_side(Job *job)
{
    RunOptions options = job->options;
    options.json = options.restart = false;
    Error error = job->own.count > 0 ? runner_begin(&options) : NULL;
    if (!error && job->own.count > 0)
        error = side_plan_repairs(&job->facts, job->own, options.allowed, &job->steps);
    if (error)
        return exit_with(EXIT_INCOMPLETE, error);
    ExitCode code = EXIT_DONE;
    if (job->steps.count > 0)
        code = runner_run(&(Plan){.command = invocation_text(job->invocation), .steps = job->steps},
                          &options);
    FOR_EACH (const Repair, repair, job->own) {
        Invocation install = derived(job, "install", repair->words);
        if (repair->value)
            install.values[OPTION_ENV] = STRLIST(repair->value);
        if (repair->kind == REPAIR_INSTALL && code == EXIT_DONE)
            code = command_install(&install);
    }
    return code;
}

static ExitCode repair_other_side(const Job *job, const char *distro)
{
    Invocation share = derived(job, "fix-here", job->invocation->operands);
    share.values[OPTION_ALLOW] = job->invocation->values[OPTION_ALLOW];
    if (!str_empty(distro))
        share.values[OPTION_DISTRO] = STRLIST(distro);
    if (side_is_windows) {
        share.values[OPTION_ENV] = job->invocation->values[OPTION_ENV];
        return pass_change_to_distro(&share);
    }
    if (!side_windows_peer() || side_windows_peer()->obstacle())
        share.command = job->invocation->command;
    return pass_on_change(&share);
}

static void tell_what_is_left(const Job *job, Findings findings)
{
    FOR_EACH (const Finding, finding, findings) {
        bool was_repaired = strlist_has(job->ids, finding->id);
        bool was_meant = is_named(job, finding) ||
                         (job->invocation->operands.count == 0 && finding->status >= STATUS_WARN);
        if (was_repaired || was_meant)
            report_print_finding(finding, false);
    }
}

/* What was changed shows in a new terminal, so that is the one to judge. */
static Findings check_again(Job *job)
{
    const PythonFacts *python =
        job->facts.distros.count > 0 ? &job->facts.distros.items[0].facts.python : NULL;
    StatusScope scope = {.distro = option_value(job->invocation, OPTION_DISTRO),
                         .environment = option_value(job->invocation, OPTION_ENV),
                         .in_new_terminal = true,
                         .records = true};
    if (!side_is_windows && python && python->environment.kind > ENV_SYSTEM)
        scope.environment = python->environment.root;
    Facts *facts = mem_alloc(sizeof *facts);
    return gather_facts(&scope, facts) ? job->findings : checks_run(facts);
}

static ExitCode conclude(Job *job)
{
    bool has_run = job->ids.count > 0 && !job->options.dry_run;
    bool restarts = job->options.restart && job->calls_for_restart;
    Findings findings = has_run ? check_again(job) : job->findings;
    if (has_run)
        print_styled(STYLE_BOLD, TR("\nChecked again, as a new terminal will see it:\n"));
    else if (job->ids.count == 0)
        print_folded(
            0, TR("There is nothing to repair, or only what needs its check named or --restart."));
    if (has_run || job->ids.count == 0)
        tell_what_is_left(job, findings);
    if (job->options.json) {
        json_t *outcome =
            runner_outcome(job->steps, &job->options, job->calls_for_restart, (StrList){0});
        json_put(outcome, "checks", findings_to_json(findings));
        print_json(outcome);
    }
    if (!restarts || job->options.dry_run)
        return EXIT_DONE;
    return side_is_windows ? command_stop_wsl(job->invocation) : pass_on(STRLIST("stop-wsl"));
}

ExitCode command_fix(const Invocation *invocation)
{
    if (is_for_another_distro(invocation))
        return pass_on(invocation_words(invocation));
    Job job = {.invocation = invocation, .options = invocation_run_options(invocation)};
    if (job.options.json)
        console_reserve_for_json();
    Error error = runner_begin_if_unfinished(&job.options);
    if (error)
        return exit_with(EXIT_INCOMPLETE, error);
    if ((error = survey(&job)))
        return exit_with(EXIT_REFUSED, error);
    if (job.options.restart && job.calls_for_restart)
        print("%s\n", TR("At the end, WSL is stopped, with every program that runs in it."));
    /* Windows goes first, since its repair may be what makes it safe to start a distro. */
    ExitCode code = side_is_windows || !job.windows_has_share
                        ? EXIT_DONE
                        : repair_other_side(&job, side_name());
    ExitCode own = repair_this_side(&job);
    code = own > code ? own : code;
    FOR_EACH (const char *, distro, job.distros) {
        ExitCode other = repair_other_side(&job, *distro);
        code = other > code ? other : code;
    }
    return code == EXIT_DONE ? conclude(&job) : code;
}

ExitCode command_fix_here(const Invocation *invocation)
{
    Job job = {.invocation = invocation, .options = invocation_run_options(invocation)};
    Error error = runner_begin_if_unfinished(&job.options);
    if (error)
        return exit_with(EXIT_INCOMPLETE, error);
    error = survey(&job);
    return error ? exit_with(EXIT_REFUSED, error) : repair_this_side(&job);
}

ExitCode command_stop_wsl(const Invocation *invocation)
{
    (void)invocation;
    if (!side_wsl_control)
        return exit_with(EXIT_REFUSED, TR("Only wslcuda.exe stops WSL."));
    restart_announce(true);
    return restart_now();
}
