/* Each side makes its own repairs. The one that was asked hands the other its share as `fix-here`.
 */
#include "shared/commands/fix_state.h"

#include "shared/cli/pass_on.h"
#include "shared/cli/route.h"
#include "shared/commands/findings.h"
#include "shared/handshake/peer.h"
#include "shared/report/report.h"
#include "shared/steps/leftovers.h"
#include "shared/steps/own_side.h"
#include "shared/steps/restart.h"
#include "shared/steps/verdict.h"

static bool is_named(const FixState *fix, const Finding *finding)
{
    return strlist_has_nocase(fix->invocation->operands, finding->id);
}

static bool may_make(const FixState *fix, const Finding *finding, const Action *repair)
{
    ActionTraits traits = action_traits(repair);
    bool is_meant =
        is_named(fix, finding) || (fix->invocation->operands.count == 0 &&
                                   is_problem(finding->status) && !traits.must_be_named);
    /* A distro that ran these would be stopped in the middle. */
    return is_meant && !finding->cached_at && (!traits.stops_wsl || fix->options.restart) &&
           (!traits.runs_wsl || side_is_windows);
}

/* The restart that follows an update of WSL is of no use without it. */
static bool is_chosen(const FixState *fix, const Finding *finding, const Action *repair)
{
    FOR_EACH (const Action, other, finding->repairs)
        if (repair->kind == ACTION_RESTART_WSL && action_traits(other).runs_wsl &&
            !may_make(fix, finding, other))
            return false;
    return may_make(fix, finding, repair);
}

static void choose(FixState *fix, FixTarget *target, Action repair)
{
    const Finding *finding = &target->before;
    repair.was_named = is_named(fix, finding);
    *LIST_ADD(target->made) = repair;
    ActionTraits traits = action_traits(&repair);
    fix->calls_for_restart |= traits.needs_restart;
    fix->moves_settings |=
        repair.kind == ACTION_SET_WSLCONFIG && str_eq(finding->id, "distro.conf");
    if (repair.kind == ACTION_RESTART_WSL)
        return;
    if (traits.performer == (side_is_windows ? BY_WINDOWS : BY_DISTRO))
        *LIST_ADD(fix->own) = repair;
    else if (side_is_windows && finding->half)
        strlist_add_once(&fix->distros, finding->half->name);
    else
        fix->windows_has_share = true;
}

static Error survey(FixState *fix)
{
    const Invocation *invocation = fix->invocation;
    FOR_EACH (const char *, id, invocation->operands)
        if (!check_find(*id))
            return check_unknown(*id);
    fix->environment = option_value(invocation, OPTION_ENV);
    fix->facts = mem_alloc(sizeof *fix->facts);
    StatusScope scope = {.distro = option_value(invocation, OPTION_DISTRO),
                         .environment = fix->environment};
    Error error = gather_facts(&scope, fix->facts);
    if (error)
        return error;
    fix->findings = checks_run(fix->facts);
    FOR_EACH (const DistroHalf, half, fix->facts->distros) {
        /* The first half of a repair can be enough to clear its finding. */
        if (half->contact.freshness == FACTS_LIVE && half->facts.has_unfinished_change)
            strlist_add_once(&fix->distros, half->name);
        /* A new terminal does not have it active. */
        if (!side_is_windows && environment_is_apart(&half->facts.python.environment))
            fix->environment = half->facts.python.environment.root;
    }
    FOR_EACH (const Finding, finding, fix->findings) {
        FixTarget target = {.before = *finding};
        FOR_EACH (const Action, repair, finding->repairs)
            if (is_chosen(fix, finding, repair))
                choose(fix, &target, *repair);
        if (target.made.count > 0 || is_named(fix, finding))
            *LIST_ADD(fix->targets) = target;
    }
    return NULL;
}

static Invocation derived(const FixState *fix, const char *command, StrList operands)
{
    static const OptionId kept[] = {OPTION_DRY_RUN, OPTION_YES};
    Invocation other = {.command = command_named(command), .operands = operands};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        other.values[kept[i]] = fix->invocation->values[kept[i]];
    return other;
}

static ExitCode run_own_plan(FixState *fix)
{
    RunOptions options = fix->options;
    options.json = options.restart = false;
    fix->planned = (Steps){0};
    Error error = runner_begin(&options);
    StrList notes = {0};
    if (!error)
        error = side_plan_repairs(fix->facts, fix->own, options.allowed, &fix->planned, &notes);
    print_notes(notes);
    if (error)
        return exit_with(error);
    if (fix->planned.count == 0)
        return EXIT_DONE;
    fix->is_measured = false;
    ChangeSet change_set = {.command = invocation_text(fix->invocation),
                            .steps = fix->planned,
                            .goal = fix_plan_goal(fix)};
    ExitCode code = runner_run(&change_set, &options);
    FOR_EACH (const Step, step, fix->planned)
        if (code == EXIT_DONE || !step_is_on_file(step) || side_step_is_done(step))
            *LIST_ADD(fix->steps) = *step;
    return code;
}

/* A line of a shell file can hide another that does the same harm. */
static void choose_uncovered_edits(FixState *fix)
{
    fix->own = (Actions){0};
    FOR_EACH (FixTarget, target, fix->targets) {
        const Finding *now = fix->is_measured ? fix_target_now(target, fix->findings) : NULL;
        if (!now)
            continue;
        FOR_EACH (const Action, repair, now->repairs) {
            if (!action_traits(repair).edits_shell || !is_chosen(fix, now, repair) ||
                actions_have(target->made, repair))
                continue;
            target->before = *now;
            choose(fix, target, *repair);
        }
    }
}

static ExitCode repair_this_side(FixState *fix)
{
    enum { MOST_PLANS = 5 };
    Actions first = fix->own;
    ExitCode code = EXIT_DONE;
    for (int i = 0; i < MOST_PLANS && code == EXIT_DONE && fix->own.count > 0; i++) {
        code = run_own_plan(fix);
        choose_uncovered_edits(fix);
    }
    FOR_EACH (const Action, repair, first) {
        if (repair->kind != ACTION_INSTALL || code != EXIT_DONE)
            continue;
        Invocation install = derived(fix, "install", repair->install.wishes);
        if (repair->install.environment)
            install.values[OPTION_ENV] = STRLIST(repair->install.environment);
        fix->is_measured = false;
        code = route_command(&install);
    }
    return code;
}

static ExitCode repair_other_side(const FixState *fix, const char *distro)
{
    Invocation share = derived(fix, "fix-here", fix->invocation->operands);
    share.values[OPTION_ALLOW] = fix->invocation->values[OPTION_ALLOW];
    if (!str_empty(distro))
        share.values[OPTION_DISTRO] = STRLIST(distro);
    if (side_is_windows) {
        share.values[OPTION_ENV] = fix->invocation->values[OPTION_ENV];
        return pass_change_to_distro(&share);
    }
    if (!side_windows_peer() || side_windows_peer()->obstacle())
        share.command = fix->invocation->command;
    return pass_on_change(&share);
}

/* With --yes a refusal means that nothing changes, and a setting leaves wsl.conf only for a place
 * in .wslconfig. */
static bool ends_the_fix(const FixState *fix, ExitCode of_windows)
{
    return (of_windows == EXIT_REFUSED && fix->options.consented) ||
           (of_windows != EXIT_DONE && fix->moves_settings);
}

/* Windows goes first, since its repair may be what makes it safe to start a distro. */
static ExitCode repair_both_sides(FixState *fix)
{
    if (fix->distros.count + fix->windows_has_share + (fix->own.count > 0) > 1)
        verdict_note_parts();
    ExitCode code = EXIT_DONE;
    if (side_is_windows)
        code = repair_this_side(fix);
    else if (fix->windows_has_share)
        code = repair_other_side(fix, side_name());
    if (ends_the_fix(fix, code))
        return code;
    if (!side_is_windows)
        return exit_code_worse(code, repair_this_side(fix));
    FOR_EACH (const char *, distro, fix->distros)
        code = exit_code_worse(code, repair_other_side(fix, *distro));
    return code;
}

static ExitCode conclude(FixState *fix, ExitCode code)
{
    if (!fix_judge_targets(fix))
        code = EXIT_CHECK_FAILED;
    bool restarts = fix->options.restart && fix->calls_for_restart && !fix->options.dry_run;
    if (verdict_has_change() && code == EXIT_DONE)
        verdict_say_done();
    else if (verdict_has_change())
        verdict_say_change_stands();
    if (restarts && code != EXIT_DONE)
        print_error("%s", TR("So WSL was not stopped."));
    if (fix->options.json) {
        json_t *outcome =
            runner_outcome(fix->steps, &fix->options, fix->calls_for_restart, (StrList){0});
        json_put(outcome, "changed", json_boolean(verdict_has_change()));
        json_put(outcome, "checks", findings_to_json(fix->findings));
        print_json(outcome);
    }
    if (!restarts || code != EXIT_DONE)
        return code;
    return side_is_windows ? command_stop_wsl(fix->invocation) : pass_on(STRLIST("stop-wsl"));
}

static ExitCode begin(const Invocation *invocation, FixState *fix)
{
    *fix = (FixState){.invocation = invocation, .options = invocation_run_options(invocation)};
    if (fix->options.json)
        console_reserve_for_json();
    verdict_hold();
    Error error = runner_begin_if_unfinished(&fix->options);
    if (error)
        return exit_with(error);
    error = survey(fix);
    return exit_with(error);
}

ExitCode command_fix(const Invocation *invocation)
{
    FixState fix;
    ExitCode code = begin(invocation, &fix);
    if (code != EXIT_DONE)
        return code;
    if (fix.options.restart && fix.calls_for_restart)
        print("%s\n", TR("At the end, WSL is stopped, with every program that runs in it."));
    code = repair_both_sides(&fix);
    if (exit_code_is_verdict(code))
        return conclude(&fix, code);
    if (verdict_has_change())
        verdict_say_change_stands();
    return code;
}

/* The side that was asked judges the whole, and has the last word. */
ExitCode command_fix_here(const Invocation *invocation)
{
    FixState fix;
    verdict_note_parts();
    ExitCode code = begin(invocation, &fix);
    return code == EXIT_DONE ? repair_this_side(&fix) : code;
}

ExitCode command_stop_wsl(const Invocation *invocation)
{
    (void)invocation;
    if (!side_wsl_control)
        return exit_with(error_refused(TR("Only wslcuda.exe stops WSL.")));
    restart_announce(true);
    return restart_now();
}
