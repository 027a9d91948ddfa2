#include "shared/plan/choices.h"

#include "shared/base/version.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"

static const char *later(const char *a, const char *b)
{
    return !a || (b && version_compare(b, a) > 0) ? b : a;
}

static const char *earlier(const char *a, const char *b)
{
    return !a || version_compare(b, a) < 0 ? b : a;
}

/* One process loads one library of each name, so the frameworks must share the latest. */
static bool shares(const Choice *choice, const VersionPlan *plan)
{
    bool pins_libraries = choice->descriptor->pins_libraries;
    bool is_pinned = pins_libraries || choice->from_source ||
                     version_compare(choice->cuda, FIRST_CUDA_WITH_SHARED_NAMES) < 0;
    return (is_pinned ? str_eq(choice->cuda, plan->cuda)
                      : version_part(choice->cuda, 0) == version_part(plan->cuda, 0)) &&
           (!choice->cudnn ||
            (pins_libraries ? str_eq(choice->cudnn, plan->cudnn)
                            : version_part(choice->cudnn, 0) == version_part(plan->cudnn, 0)));
}

/* Fills in what the chosen frameworks have in common. Returns whether there is enough. */
static bool unite(VersionPlan *plan, const Constraints *constraints)
{
    const char *first_python = NULL;
    const char *last_python = NULL;
    plan->cuda = plan->cudnn = NULL;
    plan->source_build = plan_choice_from_source(plan) != NULL;
    FOR_EACH (const Choice, choice, plan->frameworks) {
        plan->cuda = later(plan->cuda, choice->cuda);
        plan->cudnn = later(plan->cudnn, choice->cudnn);
        first_python = later(first_python, choice->build->first_python);
        last_python = earlier(last_python, choice->build->last_python);
    }
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (!shares(choice, plan))
            return false;
    plan->python = str_or(constraints->python, constraints->python_at_hand);
    if (str_empty(constraints->python) &&
        !version_is_between(plan->python, first_python, last_python))
        plan->python = later(first_python, earlier(last_python, NEWEST_PYTHON_TO_CHOOSE));
    return version_compare(first_python, last_python) <= 0;
}

typedef struct {
    const Constraints *constraints;
    LIST(Candidates) candidates; /* For each wish. */
    LIST(size_t) order;          /* Of the wishes. An earlier one gets the newer release. */
    bool allows_source;
} Search;

static bool search_from(const Search *search, size_t step, VersionPlan *plan)
{
    if (step == search->order.count)
        return unite(plan, search->constraints);
    size_t index = search->order.items[step];
    FOR_EACH (const Candidate, candidate, search->candidates.items[index]) {
        if (candidate->clashes || (candidate->choice.from_source && !search->allows_source))
            continue;
        plan->frameworks.items[index] = candidate->choice;
        if (search_from(search, step + 1, plan))
            return true;
    }
    return false;
}

static Error explain_no_common_ground(const Search *search)
{
    StrList needs = {0};
    StrList commands = {0};
    FOR_EACH (const Candidates, candidates, search->candidates) {
        const Choice *choice = first_fitting(*candidates);
        strlist_add(&needs, str_format(TR("%s %s takes CUDA %s, cuDNN %s and Python %s to %s"),
                                       choice->descriptor->title, choice->version, choice->cuda,
                                       str_or(choice->cudnn, TR("of its own")),
                                       choice->build->first_python, choice->build->last_python));
        strlist_add(&commands,
                    str_format("wslcuda plan %s=%s", choice->descriptor->name, choice->version));
    }
    return str_format(
        TR("These cannot share one environment: %s. Each works in one of its own: %s."),
        str_join(needs, "; "), str_join(commands, "; "));
}

static void add_to_order(Search *search, const Wishes *wishes, bool is_planned_first)
{
    for (size_t i = 0; i < wishes->frameworks.count; i++)
        if (wishes->frameworks.items[i].descriptor->is_planned_first == is_planned_first)
            *LIST_ADD(search->order) = i;
}

static Error plan_frameworks(const Wishes *wishes, const Constraints *constraints,
                             Strictness strictness, VersionPlan *plan)
{
    Search search = {.constraints = constraints};
    for (size_t i = 0; i < wishes->frameworks.count; i++) {
        const Wish *wish = &wishes->frameworks.items[i];
        Candidates candidates = candidates_for(*wish, wishes, constraints, strictness);
        const Choice *best = first_fitting(candidates);
        if (!best)
            return explain_clash(*wish, wishes, constraints);
        *LIST_ADD(search.candidates) = candidates;
        *LIST_ADD(plan->frameworks) = *best;
    }
    /* A second environment is better than a day's build that only sharing calls for. */
    bool may_build = wishes->frameworks.count == 1 || plan_choice_from_source(plan);
    add_to_order(&search, wishes, true);
    add_to_order(&search, wishes, false);
    if (search_from(&search, 0, plan))
        return NULL;
    search.allows_source = may_build;
    return search_from(&search, 0, plan) ? NULL : explain_no_common_ground(&search);
}

static bool is_at_most_one_release_back(const Choice *choice, const Choice *newest)
{
    return version_agrees(choice->version, newest->version, 1) && !choice->from_source &&
           version_part(choice->version, 1) + 1 >= version_part(newest->version, 1);
}

/* The release before the newest is better than the need to get another Python. */
static void prefer_python_at_hand(const Wishes *wishes, const Constraints *constraints,
                                  VersionPlan *plan)
{
    Constraints kept = *constraints;
    kept.python = constraints->python_at_hand;
    VersionPlan other = {0};
    if (!str_empty(constraints->python) || str_empty(kept.python) ||
        str_eq(plan->python, kept.python) ||
        plan_frameworks(wishes, &kept, HEED_UNCONFIRMED, &other))
        return;
    for (size_t i = 0; i < plan->frameworks.count && i < other.frameworks.count; i++)
        if (!is_at_most_one_release_back(&other.frameworks.items[i], &plan->frameworks.items[i]))
            return;
    *plan = other;
}

static Error plan_nccl(const Wishes *wishes, const Constraints *constraints, VersionPlan *plan)
{
    plan->nccl = str_or(wishes->nccl.version, NCCL_MAJOR);
    if (constraints->system == TARGET_WINDOWS)
        return TR("NCCL has no build for Windows itself. Use it in WSL (--os wsl).");
    if (constraints->system == TARGET_WSL && version_length(plan->nccl) > 1 &&
        version_compare(plan->nccl, FIRST_NCCL_FOR_WSL) < 0)
        return str_format(TR("WSL needs NCCL " FIRST_NCCL_FOR_WSL " or later, not %s."),
                          plan->nccl);
    return NULL;
}

static Error solve(const Wishes *wishes, const Constraints *constraints, Strictness strictness,
                   VersionPlan *plan)
{
    *plan = (VersionPlan){0};
    if (constraints->system == TARGET_WSL && !str_empty(constraints->driver) &&
        version_compare(constraints->driver, WSL_FIRST_DRIVER) < 0)
        return str_format(TR("WSL gets the GPU from driver " WSL_FIRST_DRIVER
                             " on, and this one is "
                             "%s. Update it on Windows, or plan with --os linux or --os windows."),
                          constraints->driver);
    Error error = wishes_name_a_framework(wishes)
                      ? plan_frameworks(wishes, constraints, strictness, plan)
                      : plan_toolkit(wishes, constraints, strictness, plan);
    if (!error && wishes_name_a_framework(wishes))
        prefer_python_at_hand(wishes, constraints, plan);
    return !error && wishes->nccl.is_wanted ? plan_nccl(wishes, constraints, plan) : error;
}

Error plan_solve(const Wishes *wishes, const Constraints *constraints, VersionPlan *plan)
{
    Error clash = solve(wishes, constraints, HEED_UNCONFIRMED, plan);
    if (clash && solve(wishes, constraints, OVERLOOK_UNCONFIRMED, plan))
        return error_check_failed(clash);
    plan->may_fail = clash != NULL;
    plan->caveats = caveats_of(plan, clash, wishes, constraints);
    return NULL;
}

const Choice *plan_choice_from_source(const VersionPlan *plan)
{
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (choice->from_source)
            return choice;
    return NULL;
}
