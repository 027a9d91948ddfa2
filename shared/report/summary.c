#include "shared/report/summary.h"

#include "shared/base/unicode.h"

bool finding_bears_on(const Finding *finding, const DistroHalf *half)
{
    return finding->about_host || finding->half == half;
}

const Finding *finding_for(Findings findings, const DistroHalf *half, const char *id)
{
    FOR_EACH (const Finding, finding, findings)
        if (finding_bears_on(finding, half) && str_eq(finding->id, id))
            return finding;
    return NULL;
}

bool findings_share_group(const Finding *a, const Finding *b)
{
    if (half_is_windows(a->half) || half_is_windows(b->half))
        return true;
    return a->about_host == b->about_host && a->half == b->half;
}

const char *finding_group(const Finding *finding)
{
    return finding->about_host || half_is_windows(finding->half)
               ? "Windows"
               : unicode_visible(str_or(finding->half ? finding->half->name : NULL, "Linux"));
}

const char *names_text(StrList names, size_t most)
{
    if (names.count < 2)
        return str_join(names, "");
    if (names.count > most)
        return str_format(TR("%s and %zu more"), str_join((StrList){names.items, most - 1}, ", "),
                          names.count - most + 1);
    return str_format(TR("%s and %s"), str_join((StrList){names.items, names.count - 1}, ", "),
                      names.items[names.count - 1]);
}

const char *cached_note(const char *taken_at)
{
    return taken_at ? str_format(TR("(cached, taken %s)"), unicode_visible(taken_at)) : "";
}

const char *half_caption(const DistroHalf *half)
{
    const DistroFacts *distro = &half->facts;
    return str_trim(
        str_format("%s %s %s", distro->os_name, distro->kernel,
                   cached_note(half->contact.freshness == FACTS_CACHED ? distro->taken_at : NULL)));
}
