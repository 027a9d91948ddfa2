#include "shared/commands/fix_state.h"

#include "shared/commands/findings.h"
#include "shared/report/report.h"

/* What was changed shows in a new terminal, so that is the one to judge. */
static void check_again(FixState *fix)
{
    StatusScope scope = {.distro = option_value(fix->invocation, OPTION_DISTRO),
                         .environment = fix->environment,
                         .in_new_terminal = true};
    Facts *facts = mem_alloc(sizeof *facts);
    Error error = judge_and_record(&scope, facts, &fix->findings);
    fix->is_measured = true;
    if (error)
        print_error("%s", error);
    else
        fix->facts = facts;
}

static bool is_no_shell_edit(const Step *step)
{
    return step->kind != STEP_TEXT || step->argv.count > 0;
}

static Error measure_shell_edits(void *context)
{
    FixState *fix = context;
    Error miss = steps_read_back(&fix->planned);
    if (miss)
        return miss;
    check_again(fix);
    FOR_EACH (const FixTarget, target, fix->targets) {
        if (!fix_shell_edit_is_in_vain(target, fix->findings))
            continue;
        const Finding *now = fix_target_now(target, fix->findings);
        fix->is_measured = false;
        return str_format(TR("In a new terminal, the edit does not help %s. %s"), target->before.id,
                          now ? now->summary : TR("Not measured."));
    }
    return NULL;
}

Goal fix_plan_goal(FixState *fix)
{
    bool edits_shell = false;
    FOR_EACH (const Action, repair, fix->own)
        edits_shell |= action_traits(repair).edits_shell;
    FOR_EACH (const Step, step, fix->planned)
        if (edits_shell && step_changes_something(step) && !is_no_shell_edit(step))
            return (Goal){measure_shell_edits, fix, .takes_back = true, .spares = is_no_shell_edit};
    return (Goal){.measure = steps_read_back, .context = &fix->planned};
}

static bool is_to_be_shown(const FixState *fix, const Finding *finding)
{
    FOR_EACH (const FixTarget, target, fix->targets)
        if (fix_target_now(target, fix->findings) == finding)
            return true;
    return fix->invocation->operands.count == 0 && is_problem(finding->status);
}

static const char *miss_text(const FixTarget *target)
{
    if (target->made.count > 0)
        return TR("The repair has not cleared %s.");
    return repair_command(&target->before)
               ? TR("%s is not clear. Its repair takes --restart or PowerShell, as shown above.")
               : TR("%s is not clear, and wslcuda has no repair for it. Follow its advice above.");
}

static bool tell_outcome(const FixTarget *target, Findings findings)
{
    const char *id = target->before.id;
    switch (fix_outcome(target, findings)) {
    case FIX_REACHED:
        return true;
    case FIX_AWAITS_RESTART:
        print_wrapped(0, str_format(TR("%s now waits for a restart of WSL. Run wslcuda again after "
                                       "that."),
                                    id));
        return true;
    case FIX_UNMEASURED:
        print_error(TR("Whether %s is clear could not be measured."), id);
        return false;
    default:
        print_error(miss_text(target), id);
        return false;
    }
}

bool fix_judge_targets(FixState *fix)
{
    bool has_repair = false;
    bool has_problem = false;
    FOR_EACH (const FixTarget, target, fix->targets) {
        has_repair |= target->made.count > 0;
        has_problem |= is_problem(target->before.status);
    }
    if (has_repair && fix->options.dry_run)
        return true;
    /* A problem without a repair can be one of this terminal alone. */
    if (!fix->options.dry_run && (has_repair || has_problem)) {
        if (!fix->is_measured)
            check_again(fix);
        print_styled(STYLE_BOLD, TR("\nChecked again, as a new terminal will see it:\n"));
    } else if (fix->targets.count > 0 && !has_problem) {
        print("%s\n", TR("There is nothing to repair."));
    } else {
        print_wrapped(
            0, TR("There is nothing to repair, or only what needs its check named or --restart."));
    }
    FOR_EACH (const Finding, finding, fix->findings)
        if (is_to_be_shown(fix, finding))
            report_print_finding(finding, false);
    bool holds = true;
    FOR_EACH (const FixTarget, target, fix->targets)
        if (!fix->options.dry_run)
            holds &= tell_outcome(target, fix->findings);
    return holds;
}
