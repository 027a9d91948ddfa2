#include "shared/plan/choices.h"

#include "shared/base/version.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"
#include "shared/frameworks/own_code.h"

static bool has_kernels(const Choice *choice, const Constraints *constraints, bool overlooks)
{
    StrList targets = {0};
    if (!overlooks || !choice->build->unconfirmed.targets)
        targets = build_targets(choice->build);
    int sms[] = {constraints->oldest_sm, constraints->newest_sm};
    for (size_t i = 0; i < COUNT_OF(sms) && !choice->from_source; i++)
        if (sms[i] > 0 && sms[i] <= newest_cuda_release()->highest_sm &&
            (sms[i] < OLDEST_SM_OF_WHEELS || targets_code_for(targets, sms[i]) == CODE_NONE))
            return false;
    return cuda_serves_gpus(constraints, choice->cuda);
}

/* Unless it is pinned, any later library serves that has the same file names. */
static bool take_wish(bool is_pinned, const char *wished, const char **chosen, bool is_cuda)
{
    if (!wished || !*chosen || version_is_of(*chosen, wished))
        return true;
    bool keeps_names =
        is_cuda ? str_eq(cuda_soname("cudart", wished), cuda_soname("cudart", *chosen)) &&
                      str_eq(cuda_soname("cusolver", wished), cuda_soname("cusolver", *chosen))
                : version_part(wished, 0) == version_part(*chosen, 0);
    if (!version_is_of(wished, *chosen) &&
        (is_pinned || !keeps_names || version_compare(wished, *chosen) < 0))
        return false;
    *chosen = is_cuda ? version_major_minor(wished) : wished;
    return true;
}

static bool takes_python(const FrameworkBuild *build, const char *python, bool overlooks)
{
    const char *first = overlooks && build->unconfirmed.first_python ? NULL : build->first_python;
    const char *last = overlooks && build->unconfirmed.last_python ? NULL : build->last_python;
    return str_empty(python) || version_is_between(python, first, last);
}

static Candidate measure(Choice choice, const Wishes *wishes, const Constraints *constraints,
                         bool overlooks)
{
    const FrameworkBuild *build = choice.build;
    unsigned clashes = 0;
    if (!build_exists_on(build, constraints->system == TARGET_WINDOWS))
        clashes |= CLASH_SYSTEM;
    if (!takes_python(build, constraints->python, overlooks))
        clashes |= CLASH_PYTHON;
    /* The CUDA that its kernels were built with decides, whichever one it then runs with. */
    if (!has_kernels(&choice, constraints, overlooks))
        clashes |= CLASH_GPU;
    bool is_pinned = choice.descriptor->pins_libraries;
    if (!take_wish(is_pinned || choice.from_source, wishes->cuda.version, &choice.cuda, true))
        clashes |= CLASH_CUDA;
    if (!take_wish(is_pinned, wishes->cudnn.version, &choice.cudnn, false) &&
        !(overlooks && build->unconfirmed.cudnn))
        clashes |= CLASH_CUDNN;
    if (!driver_runs(constraints, choice.cuda))
        clashes |= CLASH_DRIVER;
    return (Candidate){choice, clashes};
}

static Choice wheel_of(Wish wish, const FrameworkBuild *build, const Constraints *constraints)
{
    Choice choice = {.descriptor = wish.descriptor,
                     .build = build,
                     .version = version_length(wish.version) >= 3 ? wish.version : build->version,
                     .cuda = build->cuda,
                     .cudnn = build->cudnn};
    const CudaRelease *needed = first_cuda_for(constraints->newest_sm);
    if (build->serves_newer_gpus && needed && !cuda_serves_gpus(constraints, choice.cuda) &&
        version_part(needed->cuda, 0) == version_part(choice.cuda, 0))
        choice.cuda = needed->cuda;
    return choice;
}

Candidate candidate_of(Wish wish, const FrameworkBuild *build, const Wishes *wishes,
                       const Constraints *constraints, bool overlooks)
{
    return measure(wheel_of(wish, build, constraints), wishes, constraints, overlooks);
}

/* Among the builds of one release: a stable and confirmed one, then one that the driver runs in
 * full. */
static int rank(const Choice *choice, const Constraints *constraints)
{
    bool is_limited = !str_empty(constraints->driver_cuda) &&
                      toolkit_fit(choice->cuda, constraints->driver_cuda) != FIT_FULL;
    bool is_risky = choice->build->is_experimental || choice->build->unconfirmed.cuda;
    return 2 * is_risky + is_limited;
}

static void add_in_order(Candidates *all, Candidate candidate, const Constraints *constraints)
{
    Candidate *slot = LIST_ADD(*all);
    for (; slot > all->items && str_eq(slot[-1].choice.version, candidate.choice.version) &&
           rank(&slot[-1].choice, constraints) > rank(&candidate.choice, constraints);
         slot--)
        *slot = slot[-1];
    *slot = candidate;
}

static const char *cudnn_for_source(const Choice *wheel, const char *cuda)
{
    const CudnnRange *tested = cudnn_range(
        version_length(wheel->cudnn) > 1 ? wheel->cudnn : str_format("%s.0", wheel->cudnn));
    if (oldest_cudnn_for(cuda))
        return version_major_minor(oldest_cudnn_for(cuda));
    return tested && version_is_between(cuda, tested->first_cuda, tested->last_cuda)
               ? wheel->cudnn
               : newest_cudnn_for(cuda, 0);
}

/* Tries the CUDA releases nearest to the tested one first. */
static void add_source_builds(Candidates *all, Choice wheel, const Wishes *wishes,
                              const Constraints *constraints)
{
    const char *first = NULL;
    const char *last = NULL;
    own_code_of(wheel.descriptor)->source_route->cuda_range(wheel.version, &first, &last);
    long tested = cuda_release(wheel.build->cuda) - cuda_releases;
    long count = newest_cuda_release() - cuda_releases + 1;
    for (long step = 0; step < 2 * count; step++) {
        long index = tested + (step % 2 ? -(step + 1) / 2 : step / 2);
        if (index < 0 || index >= count ||
            !version_is_between(cuda_releases[index].cuda, first, last))
            continue;
        Choice choice = wheel;
        choice.cuda = cuda_releases[index].cuda;
        choice.cudnn = cudnn_for_source(&wheel, choice.cuda);
        choice.from_source = true;
        *LIST_ADD(*all) = measure(choice, wishes, constraints, false);
    }
}

Candidates candidates_for(Wish wish, const Wishes *wishes, const Constraints *constraints,
                          Strictness strictness)
{
    /* Where any release will do, having none rests on the confirmed rows too. */
    bool overlooks = strictness == OVERLOOK_UNCONFIRMED && wish.version;
    Candidates all = {0};
    Builds builds = builds_for(wish, constraints);
    FOR_EACH (const FrameworkBuild *, build, builds)
        add_in_order(&all, candidate_of(wish, *build, wishes, constraints, overlooks), constraints);
    if (!own_code_of(wish.descriptor)->source_route ||
        release_is_beyond_tables(wish.descriptor, wish.version))
        return all;
    FOR_EACH (const FrameworkBuild *, build, builds)
        add_source_builds(&all, wheel_of(wish, *build, constraints), wishes, constraints);
    return all;
}

const Choice *first_fitting(Candidates candidates)
{
    FOR_EACH (const Candidate, candidate, candidates)
        if (candidate->clashes == 0)
            return &candidate->choice;
    return NULL;
}
