#include "shared/checks/finding.h"

#include "shared/base/quote.h"
#include "shared/base/unicode.h"

/* Facts come from files and tools, so a value could hold a line break or worse. */
#define FORMAT_ONE_LINE(text, format)                                                              \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *text = unicode_visible(str_vformat(format, arguments));                            \
    va_end(arguments)

const char *status_name(Status status)
{
    static const char *const names[] = {"skip", "ok", "warn", "fail"};
    return names[status];
}

static void conclude(Finding *finding, Status status, const char *summary)
{
    if (finding->status >= STATUS_WARN) {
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

bool flag(Finding *finding, Status status, const char *summary)
{
    summary = unicode_visible(summary);
    finding->problem_count++;
    if (status <= finding->status) {
        strlist_add(&finding->details, summary);
        return false;
    }
    if (finding->status >= STATUS_WARN)
        strlist_add(&finding->details, finding->summary);
    finding->status = status;
    finding->summary = summary;
    finding->advice = NULL;
    finding->remedies.count = 0;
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

void remedy(Finding *finding, Place place, const char *format, ...)
{
    FORMAT_ONE_LINE(text, format);
    *LIST_ADD(finding->remedies) = (Remedy){place, text};
}

static bool could_have_effect(const Repair *repair, const DistroFacts *distro)
{
    EnvironmentKind kind = distro->python.environment.kind;
    if (repair->kind == REPAIR_SET_FOR_ENVIRONMENT)
        return kind == ENV_VENV || kind == ENV_UV || kind == ENV_CONDA;
    /* csh cannot read the file that holds the user's settings. */
    return repair->kind != REPAIR_SET_FOR_USER || !str_ends(distro->shell.shell, "csh");
}

void offer(Finding *finding, Repair repair)
{
    if (repair.kind == REPAIR_UNLIST && repair.origin.edit == LINE_CANNOT_BE_EDITED)
        return;
    repair.must_be_named |= repair.origin.edit == LINE_MUST_BE_NAMED;
    if (!finding->half || could_have_effect(&repair, &finding->half->facts))
        *LIST_ADD(finding->repairs) = repair;
}

void offer_if_named(Finding *finding, Repair repair)
{
    repair.must_be_named = true;
    offer(finding, repair);
}

const char *repair_command(const Finding *finding)
{
    bool stops_wsl = false;
    FOR_EACH (const Repair, repair, finding->repairs)
        stops_wsl |= repair_stops_wsl(repair);
    if (finding->repairs.count == 0 || finding->cached_at)
        return NULL;
    const PythonFacts *python = finding->half ? &finding->half->facts.python : NULL;
    bool is_of_other_environment = python && python->searched && !python->is_active;
    return str_format(
        "wslcuda fix %s%s%s", finding->id, stops_wsl ? " --restart" : "",
        is_of_other_environment
            ? str_format(" --env %s", unicode_visible(quote_posix(python->environment.root)))
            : "");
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
