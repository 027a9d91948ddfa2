/* The packages that carry out a plan. */
#include "shared/plan/package_recipe.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/plan/bundled.h"

static const char *pinned(const char *name, const char *version)
{
    return str_format(version_length(version) >= 3 ? "%s==%s" : "%s==%s.*", name, version);
}

static const char *cudnn_wheel_below(const char *cuda, const char *release)
{
    return str_format("nvidia-cudnn-cu%lld<%s", version_part(cuda, 0), release);
}

static const char *next_major(const char *version)
{
    return str_format("%lld", version_part(version, 0) + 1);
}

static const InstallRule *rule_of(const Choice *choice)
{
    return install_rule(choice->descriptor, choice->version);
}

const Choice *plan_choice_without_libraries(const VersionPlan *plan)
{
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (!choice->from_source && rule_of(choice)->lacks_libraries)
            return choice;
    return NULL;
}

const Choice *plan_choice_needing_library_path(const VersionPlan *plan)
{
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (RELEASE_HAS(choice->descriptor, choice->version, needs_library_path))
            return choice;
    return plan_choice_without_libraries(plan);
}

static bool another_uses_xla(const VersionPlan *plan, const Choice *choice)
{
    FOR_EACH (const Choice, other, plan->frameworks)
        if (other != choice && other->descriptor->uses_xla)
            return true;
    return false;
}

static bool one_pins_libraries(const VersionPlan *plan)
{
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (choice->descriptor->pins_libraries)
            return true;
    FOR_EACH (const Choice, choice, plan->beside)
        if (choice->descriptor->pins_libraries)
            return true;
    return false;
}

static const char *requirement_of(const Choice *choice, bool with_libraries)
{
    const char *name = distribution_to_install(choice->descriptor, choice->version);
    const char *extra = str_or(choice->build->extra, rule_of(choice)->extra);
    if (extra && with_libraries)
        name = str_format("%s[%s]", name, with_cuda_major(extra, choice->cuda));
    return pinned(name, choice->version);
}

static StrList hidden_pins(const Choice *choice)
{
    StrList pins = {0};
    FOR_ROWS (HiddenPin, pin, choice->descriptor->pins)
        if (version_is_between(choice->version, pin->first, pin->last))
            strlist_add(&pins, pin->requirement);
    return pins;
}

static const char *pin_on(const char *name, StrList pins)
{
    FOR_EACH (const char *, pin, pins)
        if (str_eq(requirement_parse(*pin).name, name))
            return *pin;
    return NULL;
}

/* uv takes a package from the first index that has it, and such an index has old copies of common
 * ones. So it is asked only for the framework and what goes with it. */
static PipInstall install_from_own_index(const VersionPlan *plan, const Choice *choice,
                                         const char *requirement)
{
    const GpuPackage *descriptor = choice->descriptor;
    StrList requirements = STRLIST(requirement);
    FOR_EACH (const PackageChoice, package, plan->packages)
        if (package->build->comes_with_torch && known_base(package->known) == descriptor)
            strlist_add(&requirements, package_requirement(package));
    FOR_EACH (const char *const, name, descriptor->brings)
        if (choice->brings && !known_package_named(*name))
            strlist_add(&requirements, str_or(pin_on(*name, hidden_pins(choice)), *name));
    return (PipInstall){.requirements = requirements,
                        .has_one_build = true,
                        .index = str_format("%s%s", descriptor->index, build_label(choice->cuda))};
}

/* One with an index of its own gets an install of its own. All else comes from PyPI, in `rest`. */
static void add_wheel(const VersionPlan *plan, const Choice *choice, Recipe *recipe,
                      PipInstall *rest)
{
    const GpuPackage *descriptor = choice->descriptor;
    const InstallRule *rule = rule_of(choice);
    bool borrows = rule->borrows_libraries && plan->frameworks.count + plan->beside.count > 1;
    const char *requirement = requirement_of(choice, !borrows);
    PipInstall own = {0};
    if (descriptor->index)
        *LIST_ADD(recipe->pip_installs) = own = install_from_own_index(plan, choice, requirement);
    else
        strlist_add(&rest->requirements, requirement);
    if (borrows && descriptor->uses_xla && !another_uses_xla(plan, choice))
        strlist_add(&rest->requirements, pinned(nvcc_package_for(plan->cuda), plan->cuda));
    if (rule->limits_cudnn && !str_empty(choice->cudnn))
        strlist_add(&rest->requirements,
                    cudnn_wheel_below(choice->cuda, next_major(choice->cudnn)));
    StrList pins = hidden_pins(choice);
    FOR_EACH (const char *, pin, pins)
        if (!strlist_has(own.requirements, *pin))
            strlist_add_once(&rest->requirements, *pin);
    if (rule->links)
        rest->links = rule->links;
}

static bool brings_libraries(const Choice *choice)
{
    return !rule_of(choice)->borrows_libraries && !rule_of(choice)->lacks_libraries;
}

static StrList conda_libraries(const char *cuda, const char *cudnn)
{
    return STRLIST(str_format("cudatoolkit=%s", cuda),
                   str_format("cudnn>=%s,<%s", cudnn, next_major(cudnn)));
}

/* NVIDIA's oldest wheels also serve a build for an earlier CUDA with the same library names. */
static StrList wheel_libraries(const char *cuda, const char *cudnn)
{
    StrList words = {0};
    if (!version_is_between(cuda, FIRST_CUDA_WITH_SHARED_NAMES, CUDA_OF_OLDEST_WHEELS))
        return words;
    StrList names =
        STRLIST("cuda-runtime", "cublas", "cufft", "curand", "cusolver", "cusparse", "cuda-nvcc");
    FOR_EACH (const char *, name, names)
        strlist_add(&words, str_format("nvidia-%s-cu%lld", *name, version_part(cuda, 0)));
    strlist_add(&words, str_format("nvidia-cudnn-cu%lld>=%s,<%s", version_part(cuda, 0), cudnn,
                                   next_major(cudnn)));
    return words;
}

/* Windows gets the tested cuDNN itself, since later ones need a zlibwapi.dll as well. */
static StrList conda_libraries_for_windows(const char *cuda, const char *cudnn)
{
    if (version_compare(cudnn, LIKELY_OLDEST_CUDNN_OF_CONDA_ON_WINDOWS) < 0)
        return conda_libraries(cuda, cudnn);
    return STRLIST(str_format("cudatoolkit=%s", cuda),
                   str_format("cudnn=%s", version_major_minor(cudnn)));
}

static bool lacks_libraries(const VersionPlan *plan, const Constraints *constraints)
{
    return plan_choice_without_libraries(plan) &&
           !bundled_dll_folder(plan, constraints, plan->cuda, plan->cudnn);
}

static bool conda_has_libraries(const VersionPlan *plan)
{
    return version_compare(plan->cuda, FIRST_CUDA_IN_CONDA_FORGE) >= 0;
}

const Choice *plan_choice_needing_toolkit(const VersionPlan *plan, const Constraints *constraints)
{
    return lacks_libraries(plan, constraints) && !conda_has_libraries(plan)
               ? plan_choice_without_libraries(plan)
               : NULL;
}

static void add_libraries(Recipe *recipe, const VersionPlan *plan, const Constraints *constraints)
{
    if (!lacks_libraries(plan, constraints) || !conda_has_libraries(plan))
        return;
    if (constraints->system == TARGET_WINDOWS) {
        recipe->conda_packages = conda_libraries_for_windows(plan->cuda, plan->cudnn);
    } else {
        recipe->conda_packages = conda_libraries(plan->cuda, plan->cudnn);
        recipe->wheel_packages = wheel_libraries(plan->cuda, plan->cudnn);
    }
}

/* Named again in a later install, these keep pip from replacing a framework or its libraries. */
static void add_holds(StrList *holds, Choices choices)
{
    FOR_EACH (const Choice, choice, choices) {
        if (choice->is_left_to_pip || choice->from_source)
            continue;
        if (choice->descriptor->index)
            strlist_add(holds, requirement_of(choice, false));
        StrList pins = hidden_pins(choice);
        FOR_EACH (const char *, pin, pins)
            strlist_add_once(holds, *pin);
    }
}

Recipe plan_recipe(const VersionPlan *plan, const Constraints *constraints)
{
    Recipe recipe = {0};
    PipInstall rest = {0};
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (!choice->from_source && !choice->is_left_to_pip && brings_libraries(choice))
            add_wheel(plan, choice, &recipe, &rest);
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (!choice->from_source && !brings_libraries(choice))
            add_wheel(plan, choice, &recipe, &rest);
    add_libraries(&recipe, plan, constraints);
    const char *too_new = first_cudnn_without(plan->cudnn, constraints->oldest_sm);
    if (too_new && !one_pins_libraries(plan) && rest.requirements.count > 0 &&
        recipe.conda_packages.count == 0)
        strlist_add(&rest.requirements, cudnn_wheel_below(plan->cuda, too_new));
    if (rest.requirements.count > 0)
        *LIST_ADD(recipe.pip_installs) = rest;
    StrList holds = {0};
    add_holds(&holds, plan->frameworks);
    add_holds(&holds, plan->beside);
    recipe_add_packages(&recipe, plan, holds, constraints);
    return recipe;
}
