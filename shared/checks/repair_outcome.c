#include "shared/checks/repair_outcome.h"

const Finding *fix_target_now(const FixTarget *target, Findings after)
{
    const DistroHalf *half = target->before.half;
    FOR_EACH (const Finding, finding, after)
        if (str_eq(finding->id, target->before.id) &&
            (!half || (finding->half && str_eq(finding->half->name, half->name))))
            return finding;
    return NULL;
}

/* A check goes on offering these until WSL has restarted, however well they went. */
static bool outlasts_its_run(const Action *repair)
{
    return action_traits(repair).stops_wsl || repair->kind == ACTION_ADD_LINE;
}

static bool installs_toolkit(const Action *install)
{
    FOR_EACH (const char *, wish, install->install.wishes)
        if (str_eq(str_until(*wish, "="), "cuda"))
            return true;
    return false;
}

/* The old environment stays as it was, and `install` has measured the new one. */
static bool makes_new_environment(const Action *repair, const Finding *finding)
{
    return repair->kind == ACTION_INSTALL && str_starts(finding->id, "python.") &&
           !installs_toolkit(repair) &&
           !str_eq(repair->install.environment, finding->half->facts.python.environment.root);
}

static bool awaits_restart(const FixTarget *target, const Finding *now)
{
    /* These two judge the files themselves. */
    if (str_eq(now->id, "host.wslconfig") || str_eq(now->id, "distro.conf"))
        return false;
    bool awaits = now->awaits_restart && now->status == STATUS_WARN;
    FOR_EACH (const Action, repair, target->made)
        awaits |= action_traits(repair).needs_restart;
    return awaits;
}

FixOutcome fix_outcome(const FixTarget *target, Findings after)
{
    FOR_EACH (const Action, repair, target->made)
        if (makes_new_environment(repair, &target->before))
            return FIX_REACHED;
    const Finding *now = fix_target_now(target, after);
    if (target->made.count == 0 && !is_problem(target->before.status))
        return FIX_REACHED;
    if (!now || now->cached_at)
        return FIX_UNMEASURED;
    FOR_EACH (const Action, repair, target->made)
        if (!outlasts_its_run(repair) && actions_have(now->repairs, repair))
            return FIX_MISSED;
    if (now->status == STATUS_OK)
        return FIX_REACHED;
    if (awaits_restart(target, now))
        return FIX_AWAITS_RESTART;
    return now->status == STATUS_SKIP ? FIX_UNMEASURED : FIX_MISSED;
}

static bool has_improved(const FixTarget *target, const Finding *now)
{
    if (now->status != target->before.status)
        return status_is_worse(target->before.status, now->status);
    if (now->problem_count != target->before.problem_count)
        return now->problem_count < target->before.problem_count;
    /* One cause can hide the next. */
    FOR_EACH (const Action, repair, now->repairs)
        if (!actions_have(target->before.repairs, repair))
            return true;
    /* A setting is offered until it holds, while a line is offered only if it can be traced. */
    FOR_EACH (const Action, repair, target->made)
        if (action_shell_setting(repair) && !actions_have(now->repairs, repair))
            return true;
    return false;
}

bool fix_shell_edit_is_in_vain(const FixTarget *target, Findings after)
{
    bool has_edit = false;
    FOR_EACH (const Action, repair, target->made)
        has_edit |= action_traits(repair).edits_shell;
    const Finding *now = fix_target_now(target, after);
    if (!has_edit)
        return false;
    /* The edit itself may be why the shell gives no answer. */
    if (!now || !now->half->facts.shell.known)
        return true;
    return fix_outcome(target, after) == FIX_MISSED && !has_improved(target, now);
}
