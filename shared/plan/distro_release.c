#include "shared/plan/distro_release.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/plan/company.h"

const DistroRelease *distro_release_named(const char *name)
{
    FOR_ROWS (DistroRelease, release, distro_releases)
        if (str_eq_nocase(release->name, name))
            return release;
    return NULL;
}

const DistroRelease *distro_release_of(const char *system)
{
    FOR_ROWS (DistroRelease, release, distro_releases)
        if (str_starts(system, release->system))
            return release;
    return NULL;
}

bool system_has_apt(const char *system)
{
    FOR_ROWS (DistroRelease, release, distro_releases)
        if (release->has_apt && str_starts(system, str_until(release->system, " ")))
            return true;
    return false;
}

Constraints constraints_in_release(Constraints constraints, const DistroRelease *release)
{
    constraints.python_at_hand = release ? release->python : NULL;
    constraints.glibc = release ? release->glibc : NULL;
    return constraints;
}

/* The CUDA whose nvcc will run, or NULL. */
static const char *compiling_cuda(const Wishes *wishes, const VersionPlan *plan)
{
    return wishes->cuda.is_wanted ? plan->cuda : plan->toolkit;
}

/* Returns the newest gcc that this CUDA takes, if the release's own is newer. Else NULL. */
static const char *older_gcc_for(const char *cuda, const DistroRelease *release)
{
    const CudaRelease *known = cuda && release ? cuda_release(cuda) : NULL;
    if (!known || !release->gcc ||
        version_part(release->gcc, 0) <= version_part(known->newest_gcc, 0))
        return NULL;
    return known->newest_gcc;
}

/* Higher is better. */
static int fitness(const Wishes *wishes, Constraints constraints, const DistroRelease *release)
{
    enum { OWN_PYTHON = 1, OWN_COMPILER = 2 };
    VersionPlan plan = {0};
    constraints = constraints_in_release(constraints, release);
    if (!wishes || plan_solve(wishes, &constraints, &plan))
        return 0;
    const char *cuda = compiling_cuda(wishes, &plan);
    bool compiles =
        !cuda || (!older_gcc_for(cuda, release) && cuda_compiles_with_glibc(&constraints, cuda));
    return compiles * OWN_COMPILER + str_eq(plan.python, release->python) * OWN_PYTHON;
}

const DistroRelease *distro_release_for(const Wishes *wishes, const Constraints *constraints)
{
    const DistroRelease *best = NULL;
    int best_fitness = 0;
    FOR_ROWS (DistroRelease, release, distro_releases) {
        if (release->rank == 0)
            continue;
        int fit = fitness(wishes, *constraints, release);
        if (!best || fit > best_fitness || (fit == best_fitness && release->rank > best->rank)) {
            best = release;
            best_fitness = fit;
        }
    }
    return best;
}

static bool compiles_for_python(const VersionPlan *plan)
{
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (choice->descriptor->compiles_extensions)
            return true;
    FOR_EACH (const PackageChoice, choice, plan->packages)
        if (choice->build->is_compiled || package_run_time_tool(choice, "c_compiler"))
            return true;
    return false;
}

StrList build_tools_for(const Wishes *wishes, const VersionPlan *plan, const DistroRelease *release,
                        const char *python)
{
    const char *cuda = plan ? compiling_cuda(wishes, plan) : NULL;
    bool needs_headers = !plan || compiles_for_python(plan);
    StrList tools = {0};
    if (cuda || needs_headers)
        strlist_add(&tools, "build-essential");
    const char *gcc = older_gcc_for(cuda, release);
    if (gcc && version_compare(gcc, release->oldest_gcc) >= 0)
        strlist_add(&tools, str_format("g++-%lld", version_part(gcc, 0)));
    if (str_empty(python) || (plan && !str_eq(plan->python, python)))
        return tools;
    if (needs_headers)
        strlist_add(&tools, "python3-dev");
    strlist_add(&tools, "python3-venv");
    return tools;
}
