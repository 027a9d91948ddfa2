/* Chooses a toolkit, cuDNN and NCCL where no framework decides. */
#include "shared/plan/choices.h"

#include "shared/base/version.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"

static bool takes_cudnn(const char *cuda, const char *cudnn)
{
    if (!cudnn)
        return true;
    FOR_ROWS (CudnnRange, range, cudnn_ranges)
        if ((range == cudnn_range(cudnn) || version_is_of(range->last, cudnn)) &&
            version_is_between(cuda, range->first_cuda, range->last_cuda))
            return true;
    /* One newer than the table may go with what the newest does. Its manifest will tell. */
    const char *newest = newest_cudnn_for(newest_cuda_release()->cuda, 0);
    return version_compare(cudnn, newest) > 0 && takes_cudnn(cuda, newest);
}

/* The newest that the driver runs in full; failing that, the oldest that it runs at all, and
 * that compiles with this glibc. A header can be mended, but PTX beyond the driver does not run. */
static const char *newest_usable(const char *major, const char *cudnn,
                                 const Constraints *constraints)
{
    const char *best = NULL;
    bool has_full = false;
    FOR_ROWS (CudaRelease, release, cuda_releases) {
        const char *cuda = release->cuda;
        if ((major && !version_is_of(cuda, major)) || !takes_cudnn(cuda, cudnn) ||
            !driver_runs(constraints, cuda) || !cuda_serves_gpus(constraints, cuda))
            continue;
        bool is_full = str_empty(constraints->driver_cuda) ||
                       toolkit_fit(cuda, constraints->driver_cuda) == FIT_FULL;
        has_full |= is_full;
        if (!best || is_full ||
            (!has_full && cuda_compiles_with_glibc(constraints, cuda) &&
             !cuda_compiles_with_glibc(constraints, best)))
            best = cuda;
    }
    return best;
}

static Error refuse(const char *problem, const Constraints *constraints)
{
    const char *usable = newest_usable(NULL, NULL, constraints);
    return usable ? str_format(TR("%s The newest CUDA for this driver and GPU is %s."), problem,
                               usable)
                  : problem;
}

static Error judge_cuda(const char *cuda, const char *cudnn, const Constraints *constraints)
{
    const char *name = str_format("CUDA %s", cuda);
    if (!cuda_release(cuda) && version_compare(cuda, newest_cuda_release()->cuda) < 0)
        return refuse(str_format(TR("%s is no release that wslcuda knows."), name), constraints);
    if (!driver_runs(constraints, cuda))
        return refuse(driver_clash_text(name, cuda, constraints), constraints);
    if (!cuda_serves_gpus(constraints, cuda))
        return refuse(str_format(TR("%s cannot compile for compute capability %s."), name,
                                 capabilities_text(constraints)),
                      constraints);
    if (cuda_release(cuda) && !takes_cudnn(cuda, cudnn))
        return str_format(TR("cuDNN %s has no build for %s; the newest that has is %s."), cudnn,
                          name, str_or(newest_cudnn_for(cuda, constraints->oldest_sm), TR("none")));
    return NULL;
}

static Error choose_cudnn(const Wishes *wishes, const Constraints *constraints,
                          Strictness strictness, VersionPlan *plan)
{
    const char *wished = wishes->cudnn.version;
    const char *newest = newest_cudnn_for(plan->cuda, constraints->oldest_sm);
    plan->cudnn = !wished || version_is_of(newest, wished) ? newest : wished;
    for (const CudnnRange *each = cudnn_ranges; each->first && plan->cudnn != newest; each++)
        if (version_is_of(each->last, wished))
            plan->cudnn = each->last;
    const CudnnRange *range = wished ? cudnn_range(plan->cudnn) : NULL;
    if (range && constraints->oldest_sm > 0 && constraints->oldest_sm < range->lowest_sm &&
        (strictness == HEED_UNCONFIRMED || !range->unconfirmed.lowest_sm))
        return str_format(TR("cuDNN %s has dropped compute capability %s; the last for it is %s."),
                          wished, capability_of(constraints->oldest_sm),
                          str_or(newest, TR("none")));
    return plan->cudnn
               ? NULL
               : str_format(TR("wslcuda knows no cuDNN for CUDA %s. Name one, as in cudnn=9.14."),
                            plan->cuda);
}

Error plan_toolkit(const Wishes *wishes, const Constraints *constraints, Strictness strictness,
                   VersionPlan *plan)
{
    const char *wished = wishes->cuda.version;
    const char *cudnn = wishes->cudnn.version;
    plan->cuda = version_length(wished) > 1 ? wished : newest_usable(wished, cudnn, constraints);
    if (!plan->cuda) {
        /* The first that suits the GPU shows what else is in the way. */
        const CudaRelease *first = first_cuda_for(constraints->newest_sm);
        const char *oldest = first ? first->cuda : cuda_releases[0].cuda;
        plan->cuda = wished ? str_format("%s.0", wished)
                            : str_or(newest_usable(NULL, NULL, constraints), oldest);
    }
    const CudnnRange *range = cudnn_range(cudnn);
    if (strictness == OVERLOOK_UNCONFIRMED && wished && range && range->unconfirmed.last_cuda)
        cudnn = NULL;
    Error error = judge_cuda(plan->cuda, cudnn, constraints);
    if (!error && wishes->cudnn.is_wanted)
        error = choose_cudnn(wishes, constraints, strictness, plan);
    return error;
}
