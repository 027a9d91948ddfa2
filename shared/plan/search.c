/* Tries the frameworks' builds together, and fits the other packages to each set that agrees. */
#include "shared/plan/package_choices.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"

static const char *later(const char *a, const char *b)
{
    return !a || (b && version_compare(b, a) > 0) ? b : a;
}

static const char *earlier(const char *a, const char *b)
{
    return !a || (b && version_compare(b, a) < 0) ? b : a;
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
            (pins_libraries ? version_is_of(plan->cudnn, choice->cudnn)
                            : version_part(choice->cudnn, 0) == version_part(plan->cudnn, 0)));
}

/* Fills in what the chosen frameworks have in common. Returns whether there is enough. */
static bool unite_frameworks(VersionPlan *plan)
{
    plan->cuda = plan->cudnn = NULL;
    plan->source_build = plan_choice_from_source(plan) != NULL;
    FOR_EACH (const Choice, choice, plan->frameworks) {
        plan->cuda = later(plan->cuda, choice->cuda);
        plan->cudnn = later(plan->cudnn, choice->cudnn);
    }
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (!shares(choice, plan))
            return false;
    return true;
}

static bool choose_python(VersionPlan *plan, const Constraints *constraints)
{
    const char *first = NULL;
    const char *last = NULL;
    FOR_EACH (const Choice, choice, plan->frameworks) {
        first = later(first, choice->build->first_python);
        last = earlier(last, choice->build->last_python);
    }
    FOR_EACH (const PackageChoice, choice, plan->packages) {
        first = later(first, choice->build->first_python);
        last = earlier(last, choice->build->last_python);
    }
    plan->python = str_or(constraints->python, constraints->python_at_hand);
    /* Each build has been measured against a Python that is given. */
    if (!str_empty(constraints->python))
        return true;
    if (!version_is_between(plan->python, first, last))
        plan->python = later(first, earlier(last, NEWEST_PYTHON_TO_CHOOSE));
    return !last || version_compare(first, last) <= 0;
}

typedef struct {
    const Attempt *attempt;
    Candidates *candidates; /* For each wish. */
    LIST(size_t) order;     /* Of the wishes. An earlier one gets the newer release. */
    bool allows_source;
} Search;

static bool search_from(const Search *search, size_t step, VersionPlan *plan)
{
    if (step == search->order.count)
        return unite_frameworks(plan) && packages_fit(search->attempt, plan) &&
               choose_python(plan, search->attempt->constraints);
    size_t index = search->order.items[step];
    FOR_EACH (const Candidate, candidate, search->candidates[index]) {
        if (candidate->clashes || (candidate->choice.from_source && !search->allows_source))
            continue;
        plan->frameworks.items[index] = candidate->choice;
        if (search_from(search, step + 1, plan))
            return true;
    }
    return false;
}

static void add_to_order(Search *search, const Wishes *wishes, bool is_planned_first)
{
    for (size_t i = 0; i < wishes->frameworks.count; i++)
        if (wishes->frameworks.items[i].descriptor->is_planned_first == is_planned_first)
            *LIST_ADD(search->order) = i;
}

bool search_plan(const Attempt *attempt, VersionPlan *plan)
{
    const Wishes *wishes = attempt->wishes;
    Search search = {.attempt = attempt,
                     .candidates = mem_alloc(wishes->frameworks.count * sizeof(Candidates))};
    *plan = (VersionPlan){0};
    FOR_EACH (const Wish, wish, wishes->frameworks) {
        Candidates candidates = candidates_keeping(*wish, attempt);
        const Choice *best = first_fitting(candidates);
        if (!best)
            return false;
        search.candidates[plan->frameworks.count] = candidates;
        *LIST_ADD(plan->frameworks) = *best;
    }
    /* A second environment is better than a day's build that only sharing calls for. */
    bool may_build =
        wishes->frameworks.count + wishes->packages.count == 1 || plan_choice_from_source(plan);
    add_to_order(&search, wishes, true);
    add_to_order(&search, wishes, false);
    if (search_from(&search, 0, plan))
        return true;
    search.allows_source = true;
    return may_build && search_from(&search, 0, plan);
}

const Choice *plan_choice_from_source(const VersionPlan *plan)
{
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (choice->from_source)
            return choice;
    return NULL;
}

const Choice *plan_choice_of(const VersionPlan *plan, const GpuPackage *descriptor)
{
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (choice->descriptor == descriptor)
            return choice;
    return NULL;
}
