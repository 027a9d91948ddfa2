/* The recipe for an environment that has packages already. */
#include "shared/plan/package_recipe.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/compat/toolkit.h"

#include <string.h>

/* 2.8.0 of 2.8.0+cpu, and of 2.8.0.dev20250601. */
static const char *release_of(const char *version)
{
    return str_format("%lld.%lld.%lld", version_part(version, 0), version_part(version, 1),
                      version_part(version, 2));
}

bool choice_is_installed(const PythonFacts *python, const Choice *choice)
{
    const Framework *framework = python_framework(python, choice->descriptor);
    if (choice->is_kept)
        return true;
    return framework->for_cuda == SEEN_YES && version_is_of(framework->version, choice->version) &&
           (version_is_of(choice->build->cuda, framework->cuda) ||
            version_is_of(choice->cuda, framework->cuda));
}

/* Only the companions of a framework with an index of its own come in a build for each CUDA. */
static bool moves_with(const Package *package, const Choice *choice, const VersionPlan *plan)
{
    const GpuPackage *descriptor = choice->descriptor;
    const KnownPackage *known = known_package_of(package->name);
    const char *label = str_behind(package->version, "+");
    bool is_home_made = label && !cuda_of_build_label(label) && !str_eq(label, "cpu");
    if (!descriptor->index || package->from_conda || (choice->is_kept && is_home_made) ||
        (known && strlist_has(plan->left_behind, known->name)))
        return false;
    return texts_have(descriptor->companions, package->name) ||
           (known && known_base(known) == descriptor && known->builds->comes_with_torch);
}

/* Returns NULL if it states none. */
static const char *pin_on_framework(const Package *companion, const GpuPackage *descriptor)
{
    FOR_EACH (const char *, text, companion->requirements) {
        Requirement pin = requirement_parse(*text);
        if (texts_have(descriptor->distributions, pin.name) && *pin.specifier)
            return pin.specifier;
    }
    return NULL;
}

/* pip keeps any build of a version that fits, so such a one is asked for with its build. */
static const char *companion_requirement(const PythonFacts *python, const Package *companion,
                                         const Choice *choice, bool is_broken)
{
    const char *installed = python_framework(python, choice->descriptor)->version;
    const char *build = build_label(choice->cuda);
    const char *own_build = str_behind(companion->version, "+");
    const char *pin = pin_on_framework(companion, choice->descriptor);
    bool keeps_release = version_is_of(installed, choice->version);
    if (pin && !version_satisfies(keeps_release ? installed : choice->version, pin))
        return companion->name;
    if (own_build ? str_eq(own_build, build) : choice_is_installed(python, choice) && !is_broken)
        return companion->name;
    if (pin || keeps_release)
        return str_format("%s==%s+%s", companion->name, release_of(companion->version), build);
    return str_format("%s!=%s", companion->name, companion->version);
}

static const char **requirement_for(PipInstall *install, const char *name)
{
    FOR_EACH (const char *, requirement, install->requirements)
        if (str_eq(requirement_parse(*requirement).name, name))
            return requirement;
    strlist_add(&install->requirements, name);
    return &install->requirements.items[install->requirements.count - 1];
}

static void adapt_companion(const Package *companion, const Choice *choice,
                            const Constraints *constraints, PipInstall *install)
{
    const char **planned = requirement_for(install, companion->name);
    const char *own = companion_requirement(constraints->installed, companion, choice,
                                            strlist_has(constraints->broken, companion->name));
    if (version_satisfies(companion->version, requirement_parse(*planned).specifier) &&
        !str_eq(own, companion->name))
        *planned = own;
}

/* Takes the install that the framework has to itself. */
static void adapt_install(const VersionPlan *plan, const Choice *choice,
                          const Constraints *constraints, PipInstall *install)
{
    const PythonFacts *python = constraints->installed;
    const Framework *framework = python_framework(python, choice->descriptor);
    if (framework->installed == SEEN_YES && !choice_is_installed(python, choice) &&
        version_is_of(framework->version, choice->version))
        install->requirements.items[0] =
            str_format("%s==%s+%s", str_until(install->requirements.items[0], "="),
                       release_of(framework->version), build_label(choice->cuda));
    FOR_EACH (const Package, package, python->packages)
        if (moves_with(package, choice, plan) &&
            package == package_find(python->packages, package->name))
            adapt_companion(package, choice, constraints, install);
}

static bool is_install_of(const PipInstall *install, const Choice *choice)
{
    return install->index && str_eq(requirement_parse(install->requirements.items[0]).name,
                                    distribution_to_install(choice->descriptor, choice->version));
}

static bool is_in_the_way_of(const PythonFacts *python, const Choice *choice,
                             const Package *package)
{
    const GpuPackage *descriptor = choice->descriptor;
    /* With an index or a plugin, pip can be asked for another build of the same version. */
    if (!texts_have(descriptor->distributions, package->name) || descriptor->index ||
        descriptor->plugin_prefix || choice_is_installed(python, choice))
        return false;
    return !str_eq(package->name, distribution_to_install(descriptor, choice->version)) ||
           version_is_of(package->version, choice->version);
}

/* Whether it has files of the same names as a package of the plan, and another name itself. pip
 * would leave both, and one would overwrite the other. */
static bool is_in_the_way(const PythonFacts *python, const VersionPlan *plan,
                          const Package *package)
{
    const char *major = NULL;
    const char *cudnn = plan->cudnn;
    /* A release too new for the tables to know its cuDNN has the newest. */
    if (!cudnn && plan->frameworks.count > 0 && !plan->frameworks.items[0].is_kept)
        cudnn = newest_cudnn_for(newest_cuda_release()->cuda, 0);
    if (version_agrees(package->version, cudnn, 1))
        major = str_after(package->name, "nvidia-cudnn-cu");
    FOR_EACH (const Choice, choice, plan->frameworks) {
        if (is_in_the_way_of(python, choice, package))
            return true;
        major = str_or(plugin_ending(package->name, choice->descriptor), major);
    }
    return major && !version_agrees(major, plan->cuda, 1);
}

Recipe plan_recipe_for(const PythonFacts *python, const VersionPlan *plan,
                       const Constraints *constraints)
{
    Constraints here = *constraints;
    here.installed = python;
    Recipe recipe = plan_recipe(plan, &here);
    FOR_EACH (const Choice, choice, plan->frameworks)
        FOR_EACH (PipInstall, install, recipe.pip_installs)
            if (is_install_of(install, choice))
                adapt_install(plan, choice, &here, install);
    FOR_EACH (const Package, package, python->packages)
        if (!package->from_conda && package_is_of_environment(python, package->site) &&
            is_in_the_way(python, plan, package))
            strlist_add_once(&recipe.removals, package->name);
    return recipe;
}

static bool has_companion_astray(const PythonFacts *python, const Choice *choice,
                                 const VersionPlan *plan)
{
    const char *installed = python_framework(python, choice->descriptor)->version;
    FOR_EACH (const Package, package, python->packages) {
        const char *pin = pin_on_framework(package, choice->descriptor);
        if (moves_with(package, choice, plan) &&
            ((pin && !version_satisfies(installed, pin)) ||
             !str_eq(companion_requirement(python, package, choice, false), package->name)))
            return true;
    }
    return false;
}

bool plan_is_carried_out(const PythonFacts *python, const VersionPlan *plan)
{
    FOR_EACH (const Choice, choice, plan->frameworks) {
        if (!choice_is_installed(python, choice) || has_companion_astray(python, choice, plan))
            return false;
        FOR_EACH (const Library, library, python_framework(python, choice->descriptor)->libraries)
            if (!library_winner(library) && str_empty(library->bundled.path))
                return false;
    }
    FOR_EACH (const PackageChoice, choice, plan->packages)
        if (!choice->is_kept)
            return false;
    return true;
}

bool plan_of_installed(const PythonFacts *python, const GpuPackage *descriptor, VersionPlan *plan)
{
    const Framework *framework = python_framework(python, descriptor);
    const char *version = str_until(framework->version, "+");
    const char *build = str_behind(framework->version, "+");
    const char *rest = version + strspn(version, "0123456789.");
    if (framework->for_cuda != SEEN_YES || str_empty(framework->cuda) || framework->from_conda ||
        (*rest && !str_starts(rest, "post")) || (build && !str_starts(build, "cu")))
        return false;
    const FrameworkBuild *known = framework_build(descriptor, version, framework->cuda);
    *plan = (VersionPlan){.python = python->environment.python_version,
                          .cuda = framework->cuda,
                          .cudnn = str_or(known ? known->cudnn : NULL, framework->cudnn)};
    *LIST_ADD(plan->frameworks) = (Choice){.descriptor = descriptor,
                                           .build = known ? known : descriptor->builds,
                                           .version = version,
                                           .cuda = plan->cuda,
                                           .cudnn = plan->cudnn};
    return true;
}
