/* The recipe for an environment that has packages already. */
#include "shared/plan/plan.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"

#include <string.h>

/* 2.8.0 of 2.8.0+cpu, and of 2.8.0.dev20250601. */
static const char *release_of(const char *version)
{
    return str_format("%lld.%lld.%lld", version_part(version, 0), version_part(version, 1),
                      version_part(version, 2));
}

static bool is_as_chosen(const Framework *framework, const Choice *choice)
{
    return framework->for_cuda == SEEN_YES && version_is_of(framework->version, choice->version) &&
           (version_is_of(choice->build->cuda, framework->cuda) ||
            version_is_of(choice->cuda, framework->cuda));
}

static bool is_companion_of_torch(const Package *package)
{
    return package_belongs_to(package->name, TORCH) && !str_eq(package->name, "torch") &&
           !package->from_conda;
}

/* Returns NULL if it states none. */
static const char *pin_on_torch(const Package *companion)
{
    FOR_EACH (const char *, text, companion->requirements) {
        Requirement pin = requirement_parse(*text);
        if (str_eq(pin.name, "torch") && *pin.specifier)
            return pin.specifier;
    }
    return NULL;
}

/* pip keeps any build of a version that fits, so such a one is asked for with its build. */
static const char *companion_requirement(const Package *companion, const Framework *torch,
                                         const Choice *choice)
{
    const char *build = torch_build_name(choice->cuda);
    const char *own_build = str_behind(companion->version, "+");
    const char *pin = pin_on_torch(companion);
    bool keeps_release = version_is_of(torch->version, choice->version);
    if (pin && !version_satisfies(keeps_release ? torch->version : choice->version, pin))
        return companion->name;
    if (own_build ? str_eq(own_build, build) : is_as_chosen(torch, choice))
        return companion->name;
    if (pin || keeps_release)
        return str_format("%s==%s+%s", companion->name, release_of(companion->version), build);
    return str_format("%s!=%s", companion->name, companion->version);
}

static void adapt_for_torch(const PythonFacts *python, const Choice *choice, PipInstall *install)
{
    const Framework *torch = &python->torch;
    if (torch->installed == SEEN_YES && !is_as_chosen(torch, choice) &&
        version_is_of(torch->version, choice->version))
        install->requirements.items[0] =
            str_format("torch==%s+%s", release_of(torch->version), torch_build_name(choice->cuda));
    FOR_EACH (const Package, package, python->packages)
        if (is_companion_of_torch(package) &&
            package == package_find(python->packages, package->name))
            strlist_add(&install->requirements, companion_requirement(package, torch, choice));
}

/* Whether it has files of the same names as a package of the plan, and another name itself. pip
 * would leave both, and one would overwrite the other. */
static bool is_in_the_way(const PythonFacts *python, const VersionPlan *plan,
                          const Package *package)
{
    const Choice *tensorflow = &plan->frameworks[TENSORFLOW];
    if (package_is_tensorflow(package->name))
        return tensorflow->build && !is_as_chosen(&python->tensorflow, tensorflow) &&
               (!str_eq(package->name, tensorflow_package(tensorflow->version)) ||
                version_is_of(package->version, tensorflow->version));
    const char *major = str_after(package->name, "jax-cuda");
    if (major && !plan->frameworks[JAX].build)
        return false;
    if (!major && version_agrees(package->version, plan->cudnn, 1))
        major = str_after(package->name, "nvidia-cudnn-cu");
    return major && !version_agrees(major, plan->cuda, 1);
}

Recipe plan_recipe_for(const PythonFacts *python, const VersionPlan *plan,
                       const Constraints *constraints)
{
    Recipe recipe = plan_recipe(plan, constraints);
    if (plan->frameworks[TORCH].build)
        adapt_for_torch(python, &plan->frameworks[TORCH], &recipe.pip_installs.items[0]);
    FOR_EACH (const Package, package, python->packages)
        if (!package->from_conda && package_is_of_environment(python, package->site) &&
            is_in_the_way(python, plan, package))
            strlist_add_once(&recipe.removals, package->name);
    return recipe;
}

static bool has_companion_astray(const PythonFacts *python, const Choice *choice)
{
    FOR_EACH (const Package, package, python->packages) {
        const char *pin = pin_on_torch(package);
        if (is_companion_of_torch(package) &&
            ((pin && !version_satisfies(python->torch.version, pin)) ||
             !str_eq(companion_requirement(package, &python->torch, choice), package->name)))
            return true;
    }
    return false;
}

bool plan_has_build(const PythonFacts *python, const VersionPlan *plan, FrameworkId id)
{
    return is_as_chosen(python_framework(python, id), &plan->frameworks[id]);
}

bool plan_is_carried_out(const PythonFacts *python, const VersionPlan *plan)
{
    for (int id = 0; id < FRAMEWORK_COUNT; id++) {
        if (!plan->frameworks[id].build)
            continue;
        if (!plan_has_build(python, plan, id) ||
            (id == TORCH && has_companion_astray(python, &plan->frameworks[id])))
            return false;
        FOR_EACH (const Library, library, python_framework(python, id)->libraries)
            if (!library_winner(library) && str_empty(library->bundled.path))
                return false;
    }
    return true;
}

bool plan_of_installed(const PythonFacts *python, FrameworkId id, VersionPlan *plan)
{
    const Framework *framework = python_framework(python, id);
    const char *version = str_until(framework->version, "+");
    const char *build = str_behind(framework->version, "+");
    const char *rest = version + strspn(version, "0123456789.");
    if (framework->for_cuda != SEEN_YES || str_empty(framework->cuda) || framework->from_conda ||
        (*rest && !str_starts(rest, "post")) || (build && !str_starts(build, "cu")))
        return false;
    const FrameworkBuild *known = framework_build(id, version, framework->cuda);
    *plan = (VersionPlan){.python = python->environment.python_version,
                          .cuda = framework->cuda,
                          .cudnn = str_or(known ? known->cudnn : NULL, framework->cudnn)};
    plan->frameworks[id] =
        (Choice){known ? known : framework_builds(id), version, plan->cuda, plan->cudnn, false};
    return true;
}
