#include "shared/checks/software/package_advice.h"

#include "shared/base/version.h"

static Action change_of(const Subject *subject, const Recipe *recipe, bool settles_build)
{
    PackageTarget target = package_target_of(&subject->distro->python);
    return (Action){.kind = ACTION_CHANGE_PACKAGES,
                    .packages = {mem_copy(&target, sizeof target), mem_copy(recipe, sizeof *recipe),
                                 settles_build}};
}

static bool may_change(const PythonFacts *python)
{
    return python->environment.kind != ENV_SYSTEM && !python->python_is_missing &&
           (python->has_pip != SEEN_NO || !str_empty(python->uv));
}

static void offer_once(const Subject *subject, Finding *finding, Recipe recipe, bool settles_build)
{
    Action change = change_of(subject, &recipe, settles_build);
    if (may_change(&subject->distro->python) && !actions_have(finding->repairs, &change))
        offer(finding, change);
}

void offer_packages(const Subject *subject, Finding *finding, Recipe recipe)
{
    offer_once(subject, finding, recipe, false);
}

void advise_packages(const Subject *subject, Finding *finding, const Recipe *recipe)
{
    /* A replacement takes several commands, and only `fix` can take it back. */
    if (recipe->removals.count > 0 && recipe->pip_installs.count > 0 && repair_command(finding))
        advise_fix(finding);
    else
        advise_action(finding, change_of(subject, recipe, false));
}

void propose_packages(const Subject *subject, Finding *finding, Recipe recipe)
{
    offer_packages(subject, finding, recipe);
    advise_packages(subject, finding, &recipe);
}

/* A second recipe for the framework would be for the build that the first one replaces. */
static bool has_plan_for_framework(const Finding *finding)
{
    FOR_EACH (const Action, repair, finding->repairs)
        if (repair->kind == ACTION_INSTALL ||
            (repair->kind == ACTION_CHANGE_PACKAGES && repair->packages.settles_build))
            return true;
    return false;
}

bool offer_to_complete(const Subject *subject, Finding *finding, const GpuPackage *descriptor,
                       bool advises)
{
    const PythonFacts *python = &subject->distro->python;
    VersionPlan plan;
    if (!plan_of_installed(python, descriptor, &plan))
        return false;
    Constraints constraints = subject_constraints(subject);
    Recipe recipe = plan_recipe_for(python, &plan, &constraints);
    if (!has_plan_for_framework(finding) &&
        package_is_of_environment(python, python_framework(python, descriptor)->folder))
        offer_once(subject, finding, recipe, true);
    if (advises)
        advise_packages(subject, finding, &recipe);
    return true;
}

static bool plan_wheel(const GpuPackage *descriptor, const char *release,
                       const Constraints *constraints, VersionPlan *plan)
{
    Wishes wishes = wishes_for(descriptor, release);
    return !plan_solve(&wishes, constraints, plan) && !plan->source_build && !plan->may_fail;
}

void advise_build_elsewhere(const Subject *subject, Finding *finding, const GpuPackage *descriptor)
{
    const char *version = python_framework(&subject->distro->python, descriptor)->version;
    const char *release = version_major_minor(version);
    Constraints constraints = subject_constraints(subject);
    constraints.python = NULL;
    VersionPlan plan;
    if (!plan_wheel(descriptor, release, &constraints, &plan)) {
        const char *nearest = nearest_working_release(descriptor, release, &constraints);
        release = version_major_minor(nearest);
        if (!nearest || !plan_wheel(descriptor, release, &constraints, &plan)) {
            advise(finding, "%s",
                   TR("pip and conda have no build that suits this machine. This shows the way "
                      "out:"));
            advise_wslcuda(finding, IN_DISTRO, "plan %s", descriptor->name);
            return;
        }
    }
    advise(finding,
           TR("The nearest build that pip has is %s %s for CUDA %s. Give it a new environment."),
           descriptor->title, plan.frameworks.items[0].version, plan.cuda);
    propose(finding, action_install(str_format("%s=%s", descriptor->name, release),
                                    new_environment_beside(&subject->distro->python.environment)));
}

/* For changing this environment, in which that package does not work. */
static Constraints constraints_for_mending(const Subject *subject, const char *broken)
{
    Constraints constraints = subject_constraints(subject);
    constraints.installed = &subject->distro->python;
    constraints.python = constraints.installed->environment.python_version;
    constraints.broken = STRLIST(broken);
    return constraints;
}

/* Only `install` compiles, gets a toolkit, and asks an index. On Windows itself, only it has an
 * undo. */
static bool takes_install(const VersionPlan *plan)
{
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (!choice->is_kept && choice->descriptor->index &&
            release_is_beyond_tables(choice->descriptor, choice->version))
            return true;
    return plan_package_to_compile(plan) || (plan->toolkit && !plan->toolkit_root);
}

void advise_other_build(const Subject *subject, Finding *finding, const GpuPackage *descriptor)
{
    const PythonFacts *python = &subject->distro->python;
    const Framework *framework = python_framework(python, descriptor);
    const char *release = version_major_minor(framework->version);
    Constraints constraints = constraints_for_mending(subject, descriptor->name);
    VersionPlan plan;
    bool fits_here = plan_wheel(descriptor, release, &constraints, &plan);
    Recipe recipe = fits_here ? plan_recipe_for(python, &plan, &constraints) : (Recipe){0};
    if (!fits_here || framework->from_conda || recipe.conda_packages.count > 0 ||
        !package_is_of_environment(python, framework->folder)) {
        advise_build_elsewhere(subject, finding, descriptor);
        return;
    }
    advise(finding, TR("Replace it with the build for CUDA %s."), plan.cuda);
    if (takes_install(&plan) || half_is_windows(subject->half)) {
        propose(finding, action_install(str_format("%s=%s", descriptor->name, release),
                                        python->environment.root));
        return;
    }
    offer_once(subject, finding, recipe, true);
    advise_packages(subject, finding, &recipe);
}

StrList packages_rated_failing(const Finding *finding)
{
    StrList names = {0};
    FOR_EACH (const Rating, rating, finding->ratings) {
        const KnownPackage *known = known_package_of(str_until(rating->name, " "));
        if (known && rating->status == STATUS_FAIL)
            strlist_add_once(&names, known->name);
    }
    return names;
}

static bool keeps_frameworks(const VersionPlan *plan)
{
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (!choice->is_kept)
            return false;
    return plan->left_behind.count == 0;
}

bool propose_suitable_build(const Subject *subject, Finding *finding, const char *distribution)
{
    const PythonFacts *python = &subject->distro->python;
    const KnownPackage *known = known_package_of(distribution);
    const Package *present = package_find(python->packages, distribution);
    if (!known || !known->builds->source || !may_change(python) ||
        (present && (present->from_conda || !package_is_of_environment(python, present->site))))
        return false;
    Wishes wishes = {0};
    wishes_add_package(&wishes, known, WISH_NAMED);
    Constraints constraints = constraints_for_mending(subject, known->name);
    VersionPlan plan;
    if (plan_solve(&wishes, &constraints, &plan) || plan.may_fail || !keeps_frameworks(&plan))
        return false;
    const char *site = python->sites.count > 0 ? python->sites.items[0] : "";
    StrList settings = plan_settings(&plan, &constraints, python->environment.root,
                                     present ? present->site : site);
    Recipe recipe = plan_recipe_for(python, &plan, &constraints);
    advise(finding, TR("Install the build of %s that suits this environment."), known->title);
    /* Several steps are one command for `install`, which also tries the result. */
    if (takes_install(&plan) || settings.count > 0 || recipe.removals.count > 0)
        propose(finding, action_install(known->name, python->environment.root));
    else
        propose_packages(subject, finding, recipe);
    return true;
}
