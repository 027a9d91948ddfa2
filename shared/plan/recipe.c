/* The packages that carry out a plan. */
#include "shared/plan/plan.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"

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

/* One with an index of its own gets an install of its own. All else comes from PyPI, in `rest`. */
static void add_wheel(const VersionPlan *plan, const Choice *choice, Recipe *recipe,
                      PipInstall *rest)
{
    const GpuPackage *descriptor = choice->descriptor;
    const InstallRule *rule = rule_of(choice);
    bool borrows = rule->borrows_libraries && plan->frameworks.count > 1;
    const char *requirement = requirement_of(choice, !borrows);
    if (descriptor->index)
        *LIST_ADD(recipe->pip_installs) =
            (PipInstall){.requirements = STRLIST(requirement),
                         .index = str_format("%s%s", descriptor->index, build_label(choice->cuda))};
    else
        strlist_add(&rest->requirements, requirement);
    if (borrows && descriptor->uses_xla && !another_uses_xla(plan, choice))
        strlist_add(&rest->requirements, pinned(nvcc_package_for(plan->cuda), plan->cuda));
    if (rule->limits_cudnn && !str_empty(choice->cudnn))
        strlist_add(&rest->requirements,
                    cudnn_wheel_below(choice->cuda, next_major(choice->cudnn)));
    FOR_ROWS (HiddenPin, pin, descriptor->pins)
        if (version_is_between(choice->version, pin->first, pin->last))
            strlist_add_once(&rest->requirements, pin->requirement);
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

Recipe plan_recipe(const VersionPlan *plan, const Constraints *constraints)
{
    Recipe recipe = {0};
    PipInstall rest = {0};
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (!choice->from_source && brings_libraries(choice))
            add_wheel(plan, choice, &recipe, &rest);
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (!choice->from_source && !brings_libraries(choice))
            add_wheel(plan, choice, &recipe, &rest);
    if (plan_choice_without_libraries(plan) &&
        version_compare(plan->cuda, FIRST_CUDA_IN_CONDA_FORGE) >= 0) {
        recipe.conda_packages = conda_libraries(plan->cuda, plan->cudnn);
        recipe.wheel_packages = wheel_libraries(plan->cuda, plan->cudnn);
    }
    const char *too_new = first_cudnn_without(plan->cudnn, constraints->oldest_sm);
    if (too_new && !one_pins_libraries(plan) && rest.requirements.count > 0 &&
        recipe.conda_packages.count == 0)
        strlist_add(&rest.requirements, cudnn_wheel_below(plan->cuda, too_new));
    if (rest.requirements.count > 0)
        *LIST_ADD(recipe.pip_installs) = rest;
    return recipe;
}
