#include "shared/report/summary.h"

#include "shared/base/unicode.h"

const char *report_headline(Findings findings)
{
    size_t failures = 0;
    size_t warnings = 0;
    bool cuda_starts = false;
    bool kernel_works = false;
    bool terminal_is_unknown = false;
    FOR_EACH (const Finding, finding, findings) {
        failures += finding->status == STATUS_FAIL;
        warnings += finding->status == STATUS_WARN;
        kernel_works |= str_eq(finding->id, "verify.kernel") && finding->status == STATUS_OK;
        terminal_is_unknown |= str_eq(finding->id, "gpu.shadowing") &&
                               finding->status == STATUS_SKIP && finding->half &&
                               !finding->cached_at && !str_empty(finding->half->facts.shell.error);
        cuda_starts |=
            str_eq(finding->id, "gpu.cuda") && finding->status == STATUS_OK && !finding->cached_at;
    }
    if (failures > 0)
        return failures == 1 ? TR("Not ready: 1 check fails.")
                             : str_format(TR("Not ready: %zu checks fail."), failures);
    if (kernel_works && warnings == 0)
        return TR("Verified: the GPU did real work, and got it right.");
    if (!cuda_starts && !kernel_works)
        return warnings > 0 ? TR("Not ready yet: Linux has not been seen to use the GPU.")
                            : TR("No problem was found, but the GPU was not tried from Linux.");
    /* The GPU was tried with WSL's own driver, which the terminal's settings may shadow. */
    if (terminal_is_unknown)
        return TR("CUDA starts, but your terminal's settings could not be checked.");
    if (warnings == 0)
        return TR("Ready: Linux can use the GPU.");
    return warnings == 1 ? TR("Linux can use the GPU, with 1 warning.")
                         : str_format(TR("Linux can use the GPU, with %zu warnings."), warnings);
}

/* Causes come first in the list. Only a risk to data goes before them. */
const Finding *report_next_step(const Facts *facts, Findings findings)
{
    Status verdict = findings_verdict(findings);
    bool data_at_risk = !str_empty(facts->host.machine.swap.distro);
    FOR_EACH (const Finding, finding, findings)
        if (finding->status == verdict && is_problem(verdict) &&
            (!data_at_risk || str_eq(finding->id, "host.wslconfig")))
            return finding;
    return NULL;
}

bool findings_share_group(const Finding *a, const Finding *b)
{
    return a->about_host == b->about_host && a->half == b->half;
}

const char *finding_group(const Finding *finding)
{
    return finding->about_host
               ? "Windows"
               : unicode_visible(str_or(finding->half ? finding->half->name : NULL, "Linux"));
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
