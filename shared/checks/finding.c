#include "checks/finding.h"

#include "base/unicode.h"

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

const char *place_text(const Finding *finding, Place place)
{
    if (place == ON_WINDOWS)
        return TR("In PowerShell");
    if (place == ON_EITHER_SIDE)
        return TR("On either side");
    return finding->half && !str_empty(finding->half->name)
               ? str_format(TR("In %s"), finding->half->name)
               : TR("In Linux");
}
