/* Each side makes its own repairs. The one that was asked hands the other its share as `fix-here`.
 */
#include "commands/fix_job.h"

#include "commands/findings.h"
#include "commands/pass_on.h"
#include "report/report.h"
#include "steps/leftovers.h"
#include "steps/restart.h"
#include "steps/verdict.h"

static bool is_named(const FixJob *job, const Finding *finding)
{
    return strlist_has_nocase(job->invocation->operands, finding->id);
}

static bool may_make(const FixJob *job, const Finding *finding, const Repair *repair)
{
    bool is_meant =
        is_named(job, finding) || (job->invocation->operands.count == 0 &&
                                   finding->status >= STATUS_WARN && !repair->must_be_named);
    /* A distro that ran these would be stopped in the middle. */
    return is_meant && !finding->cached_at && (!repair_stops_wsl(repair) || job->options.restart) &&
           (!repair_runs_wsl(repair) || side_is_windows);
}

/* The restart that follows an update of WSL is of no use without it. */
static bool is_chosen(const FixJob *job, const Finding *finding, const Repair *repair)
{
    FOR_EACH (const Repair, other, finding->repairs)
        if (repair->kind == REPAIR_RESTART && repair_runs_wsl(other) &&
            !may_make(job, finding, other))
            return false;
    return may_make(job, finding, repair);
}

static void choose(FixJob *job, FixTarget *target, Repair repair)
{
    const Finding *finding = &target->before;
    repair.was_named = is_named(job, finding);
    *LIST_ADD(target->made) = repair;
    job->calls_for_restart |= repair.kind <= REPAIR_SET_WSL_CONF && !repair_runs_wsl(&repair);
    job->moves_settings |=
        repair.kind == REPAIR_SET_WSLCONFIG && str_eq(finding->id, "distro.conf");
    if (repair.kind == REPAIR_RESTART)
        return;
    if (repair_is_for_windows(&repair) == side_is_windows)
        *LIST_ADD(job->own) = repair;
    else if (side_is_windows && finding->half)
        strlist_add_once(&job->distros, finding->half->name);
    else
        job->windows_has_share = true;
}

static Error survey(FixJob *job)
{
    const Invocation *invocation = job->invocation;
    FOR_EACH (const char *, id, invocation->operands)
        if (!check_find(*id))
            return check_unknown(*id);
    job->environment = option_value(invocation, OPTION_ENV);
    job->facts = mem_alloc(sizeof *job->facts);
    StatusScope scope = {.distro = option_value(invocation, OPTION_DISTRO),
                         .environment = job->environment};
    Error error = gather_facts(&scope, job->facts);
    if (error)
        return error;
    job->findings = checks_run(job->facts);
    FOR_EACH (const DistroHalf, half, job->facts->distros) {
        /* The first half of a repair can be enough to clear its finding. */
        if (half->contact.freshness == FACTS_LIVE && half->facts.has_unfinished_change)
            strlist_add_once(&job->distros, half->name);
        /* A new terminal does not have it active. */
        if (!side_is_windows && half->facts.python.environment.kind > ENV_SYSTEM)
            job->environment = half->facts.python.environment.root;
    }
    FOR_EACH (const Finding, finding, job->findings) {
        FixTarget target = {.before = *finding};
        FOR_EACH (const Repair, repair, finding->repairs)
            if (is_chosen(job, finding, repair))
                choose(job, &target, *repair);
        if (target.made.count > 0 || is_named(job, finding))
            *LIST_ADD(job->targets) = target;
    }
    return NULL;
}

static Invocation derived(const FixJob *job, const char *command, StrList operands)
{
    static const OptionId kept[] = {OPTION_DRY_RUN, OPTION_YES};
    Invocation other = {.command = command_named(command), .operands = operands};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        other.values[kept[i]] = job->invocation->values[kept[i]];
    return other;
}

static ExitCode run_own_plan(FixJob *job)
{
    RunOptions options = job->options;
    options.json = options.restart = false;
    job->planned = (Steps){0};
    Error error = runner_begin(&options);
    if (error || (error = side_plan_repairs(job->facts, job->own, options.allowed, &job->planned)))
        return exit_with(EXIT_INCOMPLETE, error);
    if (job->planned.count == 0)
        return EXIT_DONE;
    job->is_measured = false;
    Plan plan = {.command = invocation_text(job->invocation),
                 .steps = job->planned,
                 .goal = fix_plan_goal(job)};
    ExitCode code = runner_run(&plan, &options);
    FOR_EACH (const Step, step, job->planned)
        if (code == EXIT_DONE || !step_is_on_file(step) || side_step_is_done(step))
            *LIST_ADD(job->steps) = *step;
    return code;
}

/* A line of a shell file can hide another that does the same harm. */
static void choose_uncovered_edits(FixJob *job)
{
    job->own = (Repairs){0};
    FOR_EACH (FixTarget, target, job->targets) {
        const Finding *now = job->is_measured ? fix_target_now(target, job->findings) : NULL;
        if (!now)
            continue;
        FOR_EACH (const Repair, repair, now->repairs) {
            if (!repair_edits_shell(repair) || !is_chosen(job, now, repair) ||
                repairs_have(target->made, repair))
                continue;
            target->before = *now;
            choose(job, target, *repair);
        }
    }
}

static ExitCode repair_this_side(FixJob *job)
{
    enum { MOST_PLANS = 5 };
    Repairs first = job->own;
    ExitCode code = EXIT_DONE;
    for (int i = 0; i < MOST_PLANS && code == EXIT_DONE && job->own.count > 0; i++) {
        code = run_own_plan(job);
        choose_uncovered_edits(job);
    }
    FOR_EACH (const Repair, repair, first) {
        if (repair->kind != REPAIR_INSTALL || code != EXIT_DONE)
            continue;
        Invocation install = derived(job, "install", repair->words);
        if (repair->value)
            install.values[OPTION_ENV] = STRLIST(repair->value);
        job->is_measured = false;
        code = command_install(&install);
    }
    return code;
}

static ExitCode repair_other_side(const FixJob *job, const char *distro)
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

static ExitCode worse(ExitCode a, ExitCode b)
{
    return a > b ? a : b;
}

/* With --yes a refusal means that nothing changes, and a setting leaves wsl.conf only for a place
 * in .wslconfig. */
static bool ends_the_fix(const FixJob *job, ExitCode of_windows)
{
    return (of_windows == EXIT_REFUSED && job->options.consented) ||
           (of_windows != EXIT_DONE && job->moves_settings);
}

/* Windows goes first, since its repair may be what makes it safe to start a distro. */
static ExitCode repair_both_sides(FixJob *job)
{
    if (job->distros.count + job->windows_has_share + (job->own.count > 0) > 1)
        verdict_note_parts();
    ExitCode code = EXIT_DONE;
    if (side_is_windows)
        code = repair_this_side(job);
    else if (job->windows_has_share)
        code = repair_other_side(job, side_name());
    if (ends_the_fix(job, code))
        return code;
    if (!side_is_windows)
        return worse(code, repair_this_side(job));
    FOR_EACH (const char *, distro, job->distros)
        code = worse(code, repair_other_side(job, *distro));
    return code;
}

static ExitCode conclude(FixJob *job, ExitCode code)
{
    if (!fix_judge_targets(job))
        code = EXIT_CHECK_FAILED;
    bool restarts = job->options.restart && job->calls_for_restart && !job->options.dry_run;
    if (verdict_has_change() && code == EXIT_DONE)
        verdict_say_done();
    else if (verdict_has_change())
        verdict_say_change_stands();
    if (restarts && code != EXIT_DONE)
        print_error("%s", TR("So WSL was not stopped."));
    if (job->options.json) {
        json_t *outcome =
            runner_outcome(job->steps, &job->options, job->calls_for_restart, (StrList){0});
        json_put(outcome, "changed", json_boolean(verdict_has_change()));
        json_put(outcome, "checks", findings_to_json(job->findings));
        print_json(outcome);
    }
    if (!restarts || code != EXIT_DONE)
        return code;
    return side_is_windows ? command_stop_wsl(job->invocation) : pass_on(STRLIST("stop-wsl"));
}

static ExitCode begin(const Invocation *invocation, FixJob *job)
{
    *job = (FixJob){.invocation = invocation, .options = invocation_run_options(invocation)};
    if (job->options.json)
        console_reserve_for_json();
    verdict_hold();
    Error error = runner_begin_if_unfinished(&job->options);
    if (error)
        return exit_with(EXIT_INCOMPLETE, error);
    error = survey(job);
    return error ? exit_with(EXIT_REFUSED, error) : EXIT_DONE;
}

ExitCode command_fix(const Invocation *invocation)
{
    if (is_for_another_distro(invocation))
        return pass_on(invocation_words(invocation));
    FixJob job;
    ExitCode code = begin(invocation, &job);
    if (code != EXIT_DONE)
        return code;
    if (job.options.restart && job.calls_for_restart)
        print("%s\n", TR("At the end, WSL is stopped, with every program that runs in it."));
    code = repair_both_sides(&job);
    if (code <= EXIT_CHECK_FAILED)
        return conclude(&job, code);
    if (verdict_has_change())
        verdict_say_change_stands();
    return code;
}

/* The side that was asked judges the whole, and has the last word. */
ExitCode command_fix_here(const Invocation *invocation)
{
    FixJob job;
    verdict_note_parts();
    ExitCode code = begin(invocation, &job);
    return code == EXIT_DONE ? repair_this_side(&job) : code;
}

ExitCode command_stop_wsl(const Invocation *invocation)
{
    (void)invocation;
    if (!side_wsl_control)
        return exit_with(EXIT_REFUSED, TR("Only wslcuda.exe stops WSL."));
    restart_announce(true);
    return restart_now();
}
