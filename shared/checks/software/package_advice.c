#include "shared/checks/software/package_advice.h"

#include "shared/base/version.h"

static StrList commands_of(const Subject *subject, const Recipe *recipe)
{
    PackageTarget target = package_target_of(&subject->distro->python);
    CommandList commands = pip_commands(&target, recipe);
    StrList lines = {0};
    FOR_EACH (const StrList, words, commands)
        strlist_add(&lines, command_to_paste(*words));
    return lines;
}

static bool may_change(const PythonFacts *python)
{
    return python->environment.kind != ENV_SYSTEM && !python->python_is_missing &&
           (python->has_pip != SEEN_NO || !str_empty(python->uv));
}

static void offer_once(const Subject *subject, Finding *finding, Recipe recipe,
                       const char *framework)
{
    const char *text = str_join(commands_of(subject, &recipe), "\n");
    FOR_EACH (const Repair, repair, finding->repairs)
        if (repair->kind == REPAIR_PACKAGES &&
            str_eq(str_join(commands_of(subject, repair->recipe), "\n"), text))
            return;
    if (may_change(&subject->distro->python))
        offer_if_named(finding, (Repair){.kind = REPAIR_PACKAGES,
                                         .name = framework,
                                         .recipe = mem_copy(&recipe, sizeof recipe)});
}

void offer_packages(const Subject *subject, Finding *finding, Recipe recipe)
{
    offer_once(subject, finding, recipe, NULL);
}

void remedy_packages(const Subject *subject, Finding *finding, const Recipe *recipe)
{
    StrList lines = commands_of(subject, recipe);
    /* Pasted one by one, a removal would follow a download that has failed. */
    if (recipe->removals.count > 0 && repair_command(finding) && recipe->pip_installs.count > 0)
        lines = STRLIST(repair_command(finding));
    else if (recipe->removals.count > 0)
        lines = STRLIST(str_join(lines, " && "));
    FOR_EACH (const char *, line, lines)
        remedy(finding, IN_DISTRO, "%s", *line);
}

void remedy_and_offer_packages(const Subject *subject, Finding *finding, Recipe recipe)
{
    offer_packages(subject, finding, recipe);
    remedy_packages(subject, finding, &recipe);
}

/* A second recipe for the framework would be for the build that the first one replaces. */
static bool has_plan_for_framework(const Finding *finding)
{
    FOR_EACH (const Repair, repair, finding->repairs)
        if (repair->kind == REPAIR_INSTALL || (repair->kind == REPAIR_PACKAGES && repair->name))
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
        offer_once(subject, finding, recipe, descriptor->name);
    if (advises)
        remedy_packages(subject, finding, &recipe);
    return true;
}

static bool plan_wheel(const Subject *subject, const GpuPackage *descriptor, const char *release,
                       const char *python, VersionPlan *plan)
{
    Wishes wishes = wishes_for(descriptor, release);
    Constraints constraints = subject_constraints(subject);
    constraints.python = python;
    return !plan_solve(&wishes, &constraints, plan) && !plan->source_build && !plan->may_fail;
}

void advise_build_elsewhere(const Subject *subject, Finding *finding, const GpuPackage *descriptor)
{
    const char *release =
        version_major_minor(python_framework(&subject->distro->python, descriptor)->version);
    VersionPlan plan;
    bool keeps_release = plan_wheel(subject, descriptor, release, NULL, &plan);
    if (!keeps_release && !plan_wheel(subject, descriptor, NULL, NULL, &plan)) {
        advise(finding, "%s",
               TR("pip and conda have no build that suits this machine. This shows the way out:"));
        remedy(finding, IN_DISTRO, "wslcuda plan %s", descriptor->name);
        return;
    }
    advise(finding,
           TR("The nearest build that pip has is %s %s for CUDA %s. Give it a new environment."),
           descriptor->title, plan.frameworks.items[0].version, plan.cuda);
    remedy_install(
        finding, keeps_release ? str_format("%s=%s", descriptor->name, release) : descriptor->name,
        new_environment_beside(&subject->distro->python.environment));
}

void advise_other_build(const Subject *subject, Finding *finding, const GpuPackage *descriptor)
{
    const PythonFacts *python = &subject->distro->python;
    const Framework *framework = python_framework(python, descriptor);
    const char *release = version_major_minor(framework->version);
    Constraints constraints = subject_constraints(subject);
    VersionPlan plan;
    bool fits_here =
        plan_wheel(subject, descriptor, release, python->environment.python_version, &plan);
    Recipe recipe = fits_here ? plan_recipe_for(python, &plan, &constraints) : (Recipe){0};
    if (!fits_here || framework->from_conda || recipe.conda_packages.count > 0 ||
        !package_is_of_environment(python, framework->folder)) {
        advise_build_elsewhere(subject, finding, descriptor);
        return;
    }
    advise(finding, TR("Replace it with the build for CUDA %s."), plan.cuda);
    offer_once(subject, finding, recipe, descriptor->name);
    remedy_packages(subject, finding, &recipe);
}
