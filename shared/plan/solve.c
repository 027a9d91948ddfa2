#include "shared/plan/company.h"

#include "shared/base/version.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"

/* What changes least comes first. */
static bool search_gently(Attempt attempt, VersionPlan *plan)
{
    Keeping last = attempt.constraints->installed ? KEEP_NEWER : KEEP_INSTALLED;
    for (attempt.keeping = KEEP_INSTALLED; attempt.keeping <= last; attempt.keeping++) {
        attempt.mixes_majors = false;
        if (search_plan(&attempt, plan))
            return true;
        attempt.mixes_majors = true;
        if (attempt.wishes->packages.count > 0 && search_plan(&attempt, plan))
            return true;
    }
    return false;
}

static const char *frameworks_text(const VersionPlan *plan, const Wishes *wishes)
{
    StrList parts = {0};
    FOR_EACH (const Wish, wish, wishes->frameworks) {
        const Choice *choice = plan_choice_of(plan, wish->descriptor);
        strlist_add(&parts, str_format(TR("%s %s for CUDA %s"), choice->descriptor->title,
                                       choice->version, choice->cuda));
    }
    return str_join(parts, ", ");
}

/* Plans one more, if there is a way. Else the plan and the wishes stay as they are. */
static void take_in(const Attempt *given, Wishes *wishes, Company other, VersionPlan *plan)
{
    Wishes more = wishes_with_needs(wishes);
    if (other.descriptor)
        wishes_add_framework(&more, other.descriptor, other.reason);
    else
        wishes_add_package(&more, other.known, other.reason);
    Attempt attempt = *given;
    attempt.wishes = &more;
    const char *title = other.descriptor ? other.descriptor->title : other.known->title;
    VersionPlan wider;
    if (!search_gently(attempt, &wider) || wider.source_build > plan->source_build) {
        if (other.reason != WISH_INSTALLED)
            return;
        strlist_add(&plan->left_behind,
                    other.descriptor ? other.descriptor->name : other.known->name);
        strlist_add(&plan->caveats,
                    str_format(TR("%s is in this environment too. It has no build that goes with "
                                  "this plan, and may stop working; --env can name a new folder."),
                               title));
        return;
    }
    wider.left_behind = plan->left_behind;
    wider.caveats = plan->caveats;
    const char *without = frameworks_text(plan, given->wishes);
    if (!str_eq(without, frameworks_text(&wider, given->wishes)))
        strlist_add(
            &wider.caveats,
            str_format(TR("The plan keeps %s working, which is in this environment. Without "
                          "it, it would take %s."),
                       title, without));
    *wishes = more;
    *plan = wider;
}

static Error plan_environment(const Wishes *named, const Constraints *constraints,
                              Strictness strictness, VersionPlan *plan)
{
    Wishes needed = wishes_with_needs(named);
    Attempt attempt = {.wishes = &needed, .constraints = constraints, .strictness = strictness};
    if (!search_gently(attempt, plan))
        return explain_no_plan(named, constraints);
    Wishes all = needed;
    Companies others = company_of(&needed, plan, constraints);
    FOR_EACH (const Company, other, others)
        take_in(&attempt, &all, *other, plan);
    plan_settle(&all, constraints, plan);
    return NULL;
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
        plan_environment(wishes, &kept, HEED_UNCONFIRMED, &other))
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
                      ? plan_environment(wishes, constraints, strictness, plan)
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
    strlist_extend(&plan->caveats, caveats_of(plan, clash, wishes, constraints));
    return NULL;
}
