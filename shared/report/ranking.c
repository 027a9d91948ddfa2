/* Which problem matters most. */
#include "shared/report/summary.h"

typedef bool Condition(const Facts *facts, const Finding *finding);

static bool risks_data(const Facts *facts, const Finding *finding)
{
    (void)facts;
    return finding->risks_data;
}

static bool has_no_card(const Facts *facts, const Finding *finding)
{
    (void)finding;
    return facts->host.adapters_listed == SEEN_YES && facts->host.adapters.count == 0;
}

/* Then a warning about what lies under CUDA is the likely cause. */
static bool cuda_fails(const Facts *facts, const Finding *finding)
{
    if (!finding->half)
        return cuda_fails_everywhere(&(Subject){.facts = facts});
    const DriverAnswer *cuda = &finding->half->facts.gpu.cuda;
    return driver_was_asked(cuda) && cuda->outcome != RUN_WORKED;
}

static bool no_distro_answered(const Facts *facts, const Finding *finding)
{
    (void)finding;
    FOR_EACH (const DistroHalf, half, facts->distros)
        if (half->contact.freshness == FACTS_LIVE)
            return false;
    return true;
}

static bool stops_something(const Facts *facts, const Finding *finding)
{
    (void)facts;
    FOR_EACH (const Rating, rating, finding->ratings)
        if (rating->status == STATUS_FAIL)
            return true;
    return false;
}

static bool stops_active_package(const Facts *facts, const Finding *finding)
{
    return check_is_of_packages(finding->id) && stops_something(facts, finding);
}

/* Then the faults of the packages that are built on it may only follow from its own. */
static bool stops_base_of_others(const Facts *facts, const Finding *finding)
{
    const GpuPackage *descriptor = descriptor_of_check(finding->id);
    return descriptor && descriptor->compiles_extensions && stops_something(facts, finding);
}

bool finding_advises_restore(const Finding *finding)
{
    FOR_EACH (const Action, action, finding->advised)
        if (action->kind == ACTION_RUN_WSLCUDA && str_eq(finding->id, "recovery.profile") &&
            (str_starts(action->command.text, "restore") || str_eq(action->command.text, "up")))
            return true;
    return false;
}

static bool was_lost(const Facts *facts, const Finding *finding)
{
    return facts->lost.count > 0 && finding_advises_restore(finding);
}

static bool was_reinstalled(const Facts *facts, const Finding *finding)
{
    FOR_EACH (const LostProfile, lost, facts->lost)
        if (finding->half && str_eq_nocase(lost->distro, finding->half->name))
            return finding_advises_restore(finding);
    return false;
}

typedef struct {
    const char *id; /* The check, or how its id starts if this ends in a dot; "" for any. */
    Status least;
    Condition *holds; /* May be NULL. */
} Rank;

/* A problem has the rank of the first row that fits it. */
static const Rank ranking[] = {
    /* What could cost data. */
    {"", STATUS_WARN, risks_data},

    /* What keeps every program from the GPU, from the bottom up. */
    {"host.driver", STATUS_FAIL, has_no_card},
    {"host.windows", STATUS_FAIL, NULL},
    {"host.wslconfig", STATUS_FAIL, NULL},
    {"host.", STATUS_FAIL, NULL},
    {"host.wsl", STATUS_WARN, no_distro_answered},
    {"distro.wsl2", STATUS_FAIL, NULL},
    {"gpu.device", STATUS_FAIL, NULL},
    {"host.driver", STATUS_WARN, cuda_fails},
    {"distro.wsl2", STATUS_WARN, cuda_fails},
    {"gpu.", STATUS_FAIL, NULL},
    {"gpu.cuda", STATUS_WARN, NULL},
    {"verify.kernel", STATUS_FAIL, NULL},

    /* What keeps the user's own work from it. */
    {"python.", STATUS_WARN, stops_base_of_others},
    {"python.", STATUS_FAIL, NULL},
    {"python.", STATUS_WARN, stops_active_package},
    {"recovery.profile", STATUS_WARN, was_reinstalled},
    {"", STATUS_FAIL, NULL},
    {"recovery.profile", STATUS_WARN, was_lost},
    {"python.environments", STATUS_WARN, stops_something},

    /* What makes some of that work fail, with a cause before what it can lead to. */
    {"gpu.device", STATUS_WARN, NULL},
    {"gpu.version", STATUS_WARN, NULL},
    {"gpu.shadowing", STATUS_WARN, NULL},
    {"python.", STATUS_WARN, NULL},
    {"host.wslconfig", STATUS_WARN, NULL},
    {"distro.", STATUS_WARN, NULL},
    {"memory.", STATUS_WARN, NULL},
    {"swap.", STATUS_WARN, NULL},
    {"host.wsl", STATUS_WARN, NULL},
    {"host.driver", STATUS_WARN, NULL},
    {"host.disk", STATUS_WARN, NULL},
    {"toolkit.", STATUS_WARN, NULL},
    {"", STATUS_WARN, NULL},
};

/* These only warn, and of nothing that keeps a program in Linux from running. They come after all
 * others, in this order. */
static const char *const least_urgent[] = {"python.location", "toolkit.installed", "gpu.smi",
                                           "host.toolkit"};

static bool fits(const Rank *rank, const Facts *facts, const Finding *finding)
{
    /* Where Windows' toolkit counts, it has the place of a distro's. */
    const char *id = str_eq(finding->id, "host.toolkit") ? "toolkit.path" : finding->id;
    bool is_of_check =
        !*rank->id || str_ends(rank->id, ".") ? str_starts(id, rank->id) : str_eq(id, rank->id);
    return is_of_check && !status_is_worse(rank->least, finding->status) &&
           (!rank->holds || rank->holds(facts, finding));
}

static size_t rank_of(const Facts *facts, const Finding *finding)
{
    for (size_t i = 0; i < COUNT_OF(least_urgent); i++)
        if (str_eq(finding->id, least_urgent[i]) && !facts_are_of_windows(facts))
            return COUNT_OF(ranking) + i;
    size_t rank = 0;
    while (!fits(&ranking[rank], facts, finding))
        rank++;
    return rank;
}

FindingList problems_by_rank(const Facts *facts, Findings findings)
{
    FindingList by_rank[COUNT_OF(ranking) + COUNT_OF(least_urgent)] = {0};
    FOR_EACH (const Finding, finding, findings) {
        if (!is_problem(finding->status))
            continue;
        FindingList *peers = &by_rank[rank_of(facts, finding)];
        *LIST_ADD(*peers) = finding;
    }
    FindingList problems = {0};
    for (size_t rank = 0; rank < COUNT_OF(by_rank); rank++)
        FOR_EACH (const Finding *, problem, by_rank[rank])
            *LIST_ADD(problems) = *problem;
    return problems;
}

const Finding *report_next_step(const Facts *facts, Findings findings)
{
    FindingList problems = problems_by_rank(facts, findings);
    return problems.count > 0 ? problems.items[0] : NULL;
}
