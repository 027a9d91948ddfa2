#include "shared/checks/finding.h"

#include "shared/base/unicode.h"

/* Facts come from files and tools, so a value could hold a line break or worse. */
#define FORMAT_ONE_LINE(text, format)                                                              \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *text = unicode_visible(str_vformat(format, arguments));                            \
    va_end(arguments)

const char *status_name(Status status)
{
    static const char *const names[] = {
        [STATUS_SKIP] = "skip", [STATUS_OK] = "ok", [STATUS_WARN] = "warn", [STATUS_FAIL] = "fail"};
    return names[status];
}

bool status_is_worse(Status status, Status than)
{
    static const int ranks[] = {
        [STATUS_SKIP] = 0, [STATUS_OK] = 1, [STATUS_WARN] = 2, [STATUS_FAIL] = 3};
    return ranks[status] > ranks[than];
}

bool is_problem(Status status)
{
    return status_is_worse(status, STATUS_OK);
}

static void conclude(Finding *finding, Status status, const char *summary)
{
    if (is_problem(finding->status)) {
        strlist_add(&finding->details, summary);
        return;
    }
    finding->status = status;
    finding->summary = summary;
}

void pass(Finding *finding, const char *format, ...)
{
    FORMAT_ONE_LINE(summary, format);
    conclude(finding, STATUS_OK, summary);
}

void skip(Finding *finding, const char *format, ...)
{
    FORMAT_ONE_LINE(summary, format);
    conclude(finding, STATUS_SKIP, summary);
}

void mark_fault(Finding *finding, Fault fault)
{
    if (finding->faults.count > 0)
        finding->faults.items[finding->faults.count - 1] = fault;
}

bool flag(Finding *finding, Status status, const char *summary)
{
    summary = unicode_visible(summary);
    finding->problem_count++;
    *LIST_ADD(finding->faults) = FAULT_LOADING;
    if (!status_is_worse(status, finding->status)) {
        strlist_add(&finding->details, summary);
        return false;
    }
    if (is_problem(finding->status))
        strlist_add(&finding->details, finding->summary);
    finding->status = status;
    finding->summary = summary;
    finding->advice = NULL;
    finding->advised.count = 0;
    return true;
}

bool warn(Finding *finding, const char *format, ...)
{
    FORMAT_ONE_LINE(summary, format);
    return flag(finding, STATUS_WARN, summary);
}

bool fail(Finding *finding, const char *format, ...)
{
    FORMAT_ONE_LINE(summary, format);
    return flag(finding, STATUS_FAIL, summary);
}

void ratings_add(Ratings *ratings, Rating rating)
{
    static const int weights[] = {
        [STATUS_OK] = 0, [STATUS_WARN] = 1, [STATUS_SKIP] = 2, [STATUS_FAIL] = 3};
    FOR_EACH (Rating, known, *ratings) {
        if (!str_eq(known->name, rating.name))
            continue;
        if (weights[rating.status] > weights[known->status])
            known->status = rating.status;
        return;
    }
    *LIST_ADD(*ratings) = rating;
}

void rate(Finding *finding, const char *name, Status status)
{
    ratings_add(&finding->ratings, (Rating){unicode_visible(name), status});
}

void note(Finding *finding, const char *format, ...)
{
    FORMAT_ONE_LINE(detail, format);
    strlist_add(&finding->details, detail);
}

void advise(Finding *finding, const char *format, ...)
{
    FORMAT_ONE_LINE(advice, format);
    finding->advice = finding->advice ? str_format("%s %s", finding->advice, advice) : advice;
}

static bool could_have_effect(const Action *action, const DistroHalf *half)
{
    /* `fix` does not work on Windows itself. */
    if (half_is_windows(half))
        return false;
    if (action->kind == ACTION_UNLIST)
        return action->unlist.origin.edit != LINE_CANNOT_BE_EDITED;
    if (action->kind == ACTION_MEND_LINE_ENDS)
        return action->origin.edit != LINE_CANNOT_BE_EDITED;
    if (!half || !action_shell_setting(action))
        return action_traits(action).performer != BY_USER;
    EnvironmentKind kind = half->facts.python.environment.kind;
    if (action->kind == ACTION_SET_FOR_ENVIRONMENT)
        return kind == ENV_VENV || kind == ENV_UV || kind == ENV_CONDA;
    /* csh cannot read the file that holds the user's settings. */
    return !str_ends(half->facts.shell.shell, "csh");
}

void propose(Finding *finding, Action action)
{
    offer(finding, action);
    advise_action(finding, action);
}

void offer(Finding *finding, Action action)
{
    if (could_have_effect(&action, finding->half))
        *LIST_ADD(finding->repairs) = action;
}

void advise_action(Finding *finding, Action action)
{
    action.is_for_windows = half_is_windows(finding->half);
    if (action_lines(&action).count > 0)
        *LIST_ADD(finding->advised) = action;
    else if (actions_have(finding->repairs, &action))
        advise_fix(finding);
}

static bool can_be_fixed(const Finding *finding)
{
    return finding->repairs.count > 0 && !finding->cached_at;
}

static Action fix_of(const Finding *finding)
{
    Action action = {.kind = ACTION_RUN_FIX, .fix = {.check = finding->id}};
    FOR_EACH (const Action, repair, finding->repairs)
        action.fix.restarts |= action_traits(repair).stops_wsl;
    const PythonFacts *python = finding->half ? &finding->half->facts.python : NULL;
    if (python && python->searched && !python->is_active)
        action.fix.environment = python->environment.root;
    return action;
}

void advise_fix(Finding *finding)
{
    if (can_be_fixed(finding))
        *LIST_ADD(finding->advised) = fix_of(finding);
}

void advise_command(Finding *finding, Place place, const char *format, ...)
{
    FORMAT_ONE_LINE(text, format);
    advise_action(finding, (Action){.kind = ACTION_RUN_COMMAND, .command = {place, text}});
}

void advise_program(Finding *finding, StrList words)
{
    advise_command(finding, IN_DISTRO, "%s",
                   half_is_windows(finding->half) ? command_for_powershell(words)
                                                  : command_to_paste(words));
}

void advise_wslcuda(Finding *finding, Place place, const char *format, ...)
{
    FORMAT_ONE_LINE(text, format);
    advise_action(finding, (Action){.kind = ACTION_RUN_WSLCUDA, .command = {place, text}});
}

const char *repair_command(const Finding *finding)
{
    if (!can_be_fixed(finding))
        return NULL;
    Action fix = fix_of(finding);
    return action_lines(&fix).items[0].text;
}

const char *place_text(const Finding *finding, Place place)
{
    if (place == ON_WINDOWS)
        return TR("In PowerShell");
    if (place == ON_EITHER_SIDE)
        return TR("On either side");
    return finding->half && !str_empty(finding->half->name)
               ? str_format(TR("In %s"), unicode_visible(finding->half->name))
               : TR("In Linux");
}
