/* The parts of a machine that both the chain and the overview show. */
#include "shared/report/summary.h"

enum { MOST_PACKAGES_NAMED = 4 };

Part part_of(Findings findings, const DistroHalf *half, const char *ids, const char *title,
             const char *value)
{
    Part part = {.title = title, .value = str_or(value, "")};
    StrList starts = str_split(ids, " ");
    FOR_EACH (const Finding, finding, findings) {
        if (!finding_bears_on(finding, half) || !status_is_worse(finding->status, part.status))
            continue;
        FOR_EACH (const char *, start, starts) {
            if (!str_starts(finding->id, *start))
                continue;
            part.status = finding->status;
            part.cause = is_problem(finding->status) ? finding : NULL;
        }
    }
    return part;
}

Part gpu_part(const Facts *facts, Findings findings, const DistroHalf *half)
{
    static const GpuFacts nothing;
    const GpuFacts *gpu = half ? &half->facts.gpu : &nothing;
    const HostFacts *host = &facts->host;
    const char *names =
        str_or(gpus_text(&host->nvml), str_or(gpus_text(&gpu->cuda), gpus_text(&gpu->smi)));
    if (!*names && host->adapters.count > 0)
        names = str_or(host->adapters.items[0].name, TR("An NVIDIA card"));
    if (!*names && gpu->pci_card == SEEN_YES)
        names = TR("An NVIDIA card");
    if (*names)
        return (Part){.title = "GPU", .value = names, .status = STATUS_OK};
    if (host->adapters_listed == SEEN_YES)
        return part_of(findings, half, "host.driver", "GPU", NULL);
    return part_of(findings, half, gpu->pci_card == SEEN_NO ? "gpu.cuda" : "", "GPU", NULL);
}

Part toolkit_part(Findings findings, const DistroHalf *half, const char *value)
{
    if (half_is_windows(half))
        return part_of(findings, half, "host.toolkit", TR("Toolkit"), value);
    Part part = part_of(findings, half, "toolkit. cudnn. nccl.", TR("Toolkit"), value);
    const Finding *presence = finding_for(findings, half, "toolkit.installed");
    /* A wheel's own cuDNN says nothing of a toolkit that is not there. */
    if (presence && !part.cause)
        part.status = presence->status;
    return part;
}

static bool judges_packages(const Finding *finding, const DistroHalf *half)
{
    return finding->half == half && check_is_of_packages(finding->id);
}

static const Finding *cause_of(Findings findings, const DistroHalf *half, const Rating *rating)
{
    FOR_EACH (const Finding, finding, findings) {
        if (!judges_packages(finding, half) || !is_problem(finding->status))
            continue;
        FOR_EACH (const Rating, own, finding->ratings)
            if (own->status == rating->status && str_eq(own->name, rating->name))
                return finding;
    }
    return NULL;
}

Parts package_parts(Findings findings, const DistroHalf *half)
{
    static const Status order[] = {STATUS_FAIL, STATUS_WARN, STATUS_SKIP, STATUS_OK};
    Ratings ratings = {0};
    FOR_EACH (const Finding, finding, findings)
        if (judges_packages(finding, half))
            FOR_EACH (const Rating, rating, finding->ratings)
                ratings_add(&ratings, *rating);
    Parts parts = {0};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        FOR_EACH (const Rating, rating, ratings) {
            if (rating->status != order[i])
                continue;
            const Finding *cause =
                is_problem(rating->status) ? cause_of(findings, half, rating) : NULL;
            *LIST_ADD(parts) = (Part){rating->name, "", rating->status, cause, false};
        }
    }
    return parts;
}

Part packages_part(Findings findings, const DistroHalf *half)
{
    Part all = {.title = TR("Packages")};
    FOR_EACH (const Finding, finding, findings) {
        if (judges_packages(finding, half) && is_problem(finding->status) &&
            status_is_worse(finding->status, all.status)) {
            all.status = finding->status;
            all.cause = finding;
        }
    }
    Parts packages = package_parts(findings, half);
    StrList names = {0};
    FOR_EACH (const Part, package, packages)
        strlist_add(&names, package->title);
    all.value = names_text(names, MOST_PACKAGES_NAMED);
    if (!all.cause && packages.count > 0 && packages.items[0].status == STATUS_OK)
        all.status = STATUS_OK;
    return all;
}
