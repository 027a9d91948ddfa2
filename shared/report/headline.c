/* The verdict in one sentence. It names what cannot use the GPU, and what could not be judged. */
#include "shared/report/summary.h"

enum { MOST_NAMES = 3 };

typedef struct {
    const Facts *facts;
    Findings findings;
    const Finding *next;
    size_t failures, warnings;
    bool cuda_starts, kernel_works;
    StrList cut_off; /* The distros in which nothing reaches the GPU. */
    Ratings ratings; /* Of what is in the others. */
    FindingList unjudged;
} Tally;

static bool has_status(const Finding *finding, Status status)
{
    return finding && finding->status == status;
}

static bool is_seen_working(const Finding *finding)
{
    return has_status(finding, STATUS_OK) && !finding->cached_at;
}

static bool is_cut_off(Findings findings, const DistroHalf *half)
{
    const Finding *cuda = finding_for(findings, half, "gpu.cuda");
    if (has_status(cuda, STATUS_WARN) ||
        has_status(finding_for(findings, half, "verify.kernel"), STATUS_FAIL))
        return true;
    return !is_seen_working(cuda) &&
           part_of(findings, half, "host. distro.wsl2 gpu.", "", "").status == STATUS_FAIL;
}

/* For the checks that judge one thing as a whole, and so rate nothing themselves. */
static Rating implied_rating(const Facts *facts, const Finding *finding)
{
    const DistroHalf *half = finding->half;
    bool is_skipped = finding->status == STATUS_SKIP;
    if (str_eq(finding->id, "host.driver") && facts->host_contact.freshness == FACTS_ABSENT &&
        facts->host_contact.obstacle != OBSTACLE_NO_WINDOWS)
        return (Rating){"Windows", STATUS_SKIP};
    if (!half || half_is_windows(half))
        return (Rating){0};
    if (str_eq(finding->id, "gpu.shadowing") && is_skipped)
        return (Rating){str_empty(half->facts.shell.error) ? TR("the driver that programs load")
                                                           : TR("your terminal's settings"),
                        STATUS_SKIP};
    if ((str_eq(finding->id, "toolkit.driver") || str_eq(finding->id, "toolkit.gpu")) &&
        toolkit_in_use(&half->facts.toolkits))
        return (Rating){is_skipped ? TR("the toolkit") : TR("programs built with nvcc"),
                        finding->status};
    return (Rating){0};
}

static void take_ratings(Tally *tally, const Finding *finding)
{
    Ratings ratings = {0};
    FOR_EACH (const Rating, rating, finding->ratings)
        *LIST_ADD(ratings) = *rating;
    Rating implied = implied_rating(tally->facts, finding);
    if (implied.name)
        *LIST_ADD(ratings) = implied;
    bool has_unjudged = false;
    FOR_EACH (Rating, rating, ratings) {
        if (finding->half && tally->facts->distros.count > 1)
            rating->name = str_format(TR("%s in %s"), rating->name, finding_group(finding));
        ratings_add(&tally->ratings, *rating);
        has_unjudged |= rating->status == STATUS_SKIP;
    }
    if (has_unjudged && finding->half && !is_problem(finding->status))
        *LIST_ADD(tally->unjudged) = finding;
}

static void take_distro(Tally *tally, const DistroHalf *half)
{
    Findings findings = tally->findings;
    const char *name = finding_group(&(Finding){.half = half});
    if (is_cut_off(findings, half)) {
        strlist_add(&tally->cut_off, name);
        return;
    }
    bool cuda_starts = is_seen_working(finding_for(findings, half, "gpu.cuda"));
    bool kernel_works = is_seen_working(finding_for(findings, half, "verify.kernel"));
    tally->cuda_starts |= cuda_starts;
    tally->kernel_works |= kernel_works;
    if (!cuda_starts && !kernel_works) {
        ratings_add(&tally->ratings, (Rating){name, STATUS_SKIP});
        return;
    }
    /* Behind a wrong driver no package can be judged, and that is no second problem. */
    if (has_status(finding_for(findings, half, "gpu.shadowing"), STATUS_FAIL))
        return;
    FOR_EACH (const Finding, finding, findings)
        if (finding_bears_on(finding, half))
            take_ratings(tally, finding);
}

static Tally tally_of(const Facts *facts, Findings findings)
{
    Tally tally = {.facts = facts, .findings = findings, .next = report_next_step(facts, findings)};
    FOR_EACH (const Finding, finding, findings) {
        tally.failures += finding->status == STATUS_FAIL;
        tally.warnings += finding->status == STATUS_WARN;
    }
    if (facts->distros.count == 0)
        take_distro(&tally, NULL);
    FOR_EACH (const DistroHalf, half, facts->distros)
        take_distro(&tally, half);
    return tally;
}

/* Returns "" if there are none. */
static const char *rated_as(const Tally *tally, Status status)
{
    StrList names = {0};
    FOR_EACH (const Rating, rating, tally->ratings)
        if (rating->status == status)
            strlist_add(&names, rating->name);
    return names_text(names, MOST_NAMES);
}

static const char *system_of(const Tally *tally)
{
    return facts_are_of_windows(tally->facts) ? "Windows" : "Linux";
}

/* Returns NULL unless the GPU is out of reach, or something worse is the matter. */
static const char *grave_verdict(const Tally *tally)
{
    const Finding *next = tally->next;
    if (next && next->risks_data)
        return TR("Not ready: your data is at risk.");
    if (tally->cut_off.count > 0)
        return str_format(TR("Not ready: %s cannot use the GPU."),
                          tally->cut_off.count < tally->facts->distros.count
                              ? names_text(tally->cut_off, MOST_NAMES)
                              : system_of(tally));
    if (has_status(next, STATUS_FAIL) && str_eq(next->id, "gpu.shadowing"))
        return TR("Not ready: programs in Linux do not get the right driver.");
    if (tally->cuda_starts || tally->kernel_works)
        return NULL;
    return str_format(next ? TR("Not ready yet: %s has not been seen to use the GPU.")
                           : TR("No problem was found, but the GPU was not tried from %s."),
                      system_of(tally));
}

/* Returns NULL unless something fails, or cannot use the GPU. */
static const char *verdict_on_faults(const Tally *tally)
{
    const char *stopped = rated_as(tally, STATUS_FAIL);
    if (*stopped)
        return str_format(tally->failures > 0 ? TR("Not ready: %s cannot use the GPU.")
                                              : TR("CUDA starts, but %s cannot use the GPU."),
                          stopped);
    if (tally->failures == 0)
        return NULL;
    return tally->failures == 1 ? TR("Not ready: 1 check fails.")
                                : str_format(TR("Not ready: %zu checks fail."), tally->failures);
}

static const char *verdict_on_the_rest(const Tally *tally, const char *unjudged)
{
    if (*unjudged)
        return str_format(tally->kernel_works
                              ? TR("The GPU did real work, but %s could not be checked.")
                              : TR("CUDA starts, but %s could not be checked."),
                          unjudged);
    if (!tally->next)
        return tally->kernel_works ? TR("Verified: the GPU did real work, and got it right.")
                                   : str_format(TR("Ready: %s can use the GPU."), system_of(tally));
    if (finding_advises_restore(tally->next))
        return TR("Linux can use the GPU, but your earlier set-up is not restored yet.");
    return tally->warnings == 1
               ? str_format(TR("%s can use the GPU, with 1 warning."), system_of(tally))
               : str_format(TR("%s can use the GPU, with %zu warnings."), system_of(tally),
                            tally->warnings);
}

Headline report_headline(const Facts *facts, Findings findings)
{
    Tally tally = tally_of(facts, findings);
    Headline headline = {grave_verdict(&tally), findings_verdict(findings), tally.unjudged};
    const char *unjudged = rated_as(&tally, STATUS_SKIP);
    if (headline.tone == STATUS_OK && *unjudged)
        headline.tone = STATUS_SKIP;
    if (!headline.text)
        headline.text = str_or(verdict_on_faults(&tally), verdict_on_the_rest(&tally, unjudged));
    return headline;
}
