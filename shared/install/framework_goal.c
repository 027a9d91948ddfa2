#include "shared/install/framework_goal.h"

#include "shared/base/version.h"
#include "shared/checks/checks.h"
#include "shared/checks/software/package_advice.h"
#include "shared/install/target.h"
#include "shared/os/console.h"
#include "shared/report/report.h"
#include "shared/verify/verify.h"

static bool fails_a_planned_package(const VersionPlan *plan, const Finding *finding)
{
    StrList broken = packages_rated_failing(finding);
    FOR_EACH (const PackageChoice, choice, plan->packages)
        if (strlist_has(broken, choice->known->name))
            return true;
    return false;
}

/* A framework brings its own libraries, so the toolkit's trial says nothing of it. */
static bool misses(const FrameworkGoal *goal, const Finding *finding)
{
    FOR_EACH (const Choice, choice, goal->plan->frameworks)
        if (finding->status == STATUS_SKIP &&
            str_eq(str_after(finding->id, "verify."), choice->descriptor->name))
            return true;
    if (str_eq(finding->id, "verify.packages"))
        return fails_a_planned_package(goal->plan, finding);
    return finding->status == STATUS_FAIL && !str_eq(finding->id, "verify.nvcc");
}

static Error lacking_framework(const FrameworkGoal *goal, const PythonFacts *python)
{
    FOR_EACH (const Choice, choice, goal->plan->frameworks) {
        const Framework *framework = python_framework(python, choice->descriptor);
        const char *version = choice->version;
        if (framework->installed != SEEN_YES || str_empty(framework->folder))
            return str_format(TR("The commands reported no error, but %s is not in %s."),
                              choice->descriptor->title, goal->root);
        if (version && !choice->is_left_to_pip && !version_is_of(framework->version, version))
            return str_format(TR("%s has %s %s, and not %s."), goal->root,
                              choice->descriptor->title, framework->version, version);
    }
    FOR_EACH (const PackageChoice, choice, goal->plan->packages) {
        if (choice->reason != WISH_BROUGHT && !package_installed(python, choice->known))
            return str_format(TR("The commands reported no error, but %s is not in %s."),
                              choice->known->title, goal->root);
    }
    return NULL;
}

Error framework_goal_measure(void *context)
{
    FrameworkGoal *goal = context;
    Facts *facts = mem_alloc(sizeof *facts);
    Error error = verify_facts(
        target_scope((StatusScope){.environment = goal->root, .in_new_terminal = true}), facts);
    if (error)
        return error;
    goal->checks = checks_run_only(facts, CHECK_TRIAL);
    if ((error = lacking_framework(goal, &facts->distros.items[0].facts.python)))
        return error;
    print("\n");
    report_print(facts, goal->checks, false);
    print("\n");
    FOR_EACH (const Finding, finding, goal->checks)
        if (misses(goal, finding))
            return str_format(TR("The packages are in %s, but were not seen to work on the GPU: "
                                 "see %s."),
                              goal->root, finding->id);
    return NULL;
}
