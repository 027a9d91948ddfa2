#include "shared/binary/kernels.h"

#include "shared/base/version.h"
#include "shared/compat/cuda_libraries.h"

#include <stdlib.h>
#include <string.h>

/* PyTorch has code for one more GPU in 1 of its 456 source files, and is of no use there. cuBLASLt
 * serves a GPU with 1 in 17, since most of its files are for one GPU each. */
enum { LEAST_SHARE = 50 };

static long long sm_of_target(const char *target)
{
    return version_part(str_behind(target, "_"), 0);
}

static bool is_ptx(const char *target)
{
    return str_starts(target, "compute_");
}

static bool target_serves(const char *target, int sm)
{
    long long number = sm_of_target(target);
    if (str_ends(target, "a"))
        return number == sm;
    bool crosses_majors = is_ptx(target) && !str_ends(target, "f");
    return number <= sm && (crosses_majors || number / 10 == sm / 10);
}

static bool is_beyond_driver(const char *ptx, const char *driver_cuda)
{
    const PtxVersion *known = ptx_version_of(ptx);
    return known && !known->unconfirmed.cuda && !str_empty(driver_cuda) &&
           version_compare(known->cuda, driver_cuda) > 0;
}

/* The driver chooses for each source file: machine code if any fits, else PTX. */
static KernelFit group_fit(const KernelGroup *group, int sm, const char *driver_cuda)
{
    KernelFit fit = KERNELS_ABSENT;
    FOR_EACH (const char *, target, group->targets) {
        if (!target_serves(*target, sm))
            continue;
        if (!is_ptx(*target))
            return KERNELS_READY;
        fit = is_beyond_driver(group->ptx_version, driver_cuda) ? KERNELS_PTX_TOO_NEW
                                                                : KERNELS_BY_PTX;
    }
    return fit;
}

static double file_count(KernelGroups groups)
{
    double count = 0;
    FOR_EACH (const KernelGroup, group, groups)
        count += (double)group->count;
    return count;
}

KernelFit kernels_fit(KernelGroups groups, int sm, const char *driver_cuda)
{
    double all = file_count(groups);
    if (all <= 0 || sm <= 0)
        return KERNELS_UNKNOWN;
    double counts[KERNELS_READY + 1] = {0};
    FOR_EACH (const KernelGroup, group, groups)
        counts[group_fit(group, sm, driver_cuda)] += (double)group->count;
    double running = counts[KERNELS_READY] + counts[KERNELS_BY_PTX];
    if (running * 2 > all)
        return counts[KERNELS_READY] >= counts[KERNELS_BY_PTX] ? KERNELS_READY : KERNELS_BY_PTX;
    if (running * LEAST_SHARE >= all)
        return KERNELS_PARTLY;
    return counts[KERNELS_PTX_TOO_NEW] * LEAST_SHARE >= all ? KERNELS_PTX_TOO_NEW : KERNELS_ABSENT;
}

static int oldest_first(const void *a, const void *b)
{
    const char *left = *(const char *const *)a, *right = *(const char *const *)b;
    if (is_ptx(left) != is_ptx(right))
        return is_ptx(left) ? 1 : -1;
    if (sm_of_target(left) != sm_of_target(right))
        return sm_of_target(left) < sm_of_target(right) ? -1 : 1;
    return strcmp(left, right);
}

StrList kernels_targets(KernelGroups groups)
{
    StrList targets = {0};
    FOR_EACH (const KernelGroup, group, groups)
        FOR_EACH (const char *, target, group->targets)
            strlist_add_once(&targets, *target);
    if (targets.count > 1)
        qsort((void *)targets.items, targets.count, sizeof *targets.items, oldest_first);
    return targets;
}

StrList kernels_main_targets(KernelGroups groups)
{
    StrList all = kernels_targets(groups);
    StrList kept = {0};
    FOR_EACH (const char *, target, all) {
        double count = 0;
        FOR_EACH (const KernelGroup, group, groups)
            count += strlist_has(group->targets, *target) ? (double)group->count : 0;
        if (count * LEAST_SHARE >= file_count(groups))
            strlist_add(&kept, *target);
    }
    return kept;
}

const char *kernels_ptx_cuda(KernelGroups groups)
{
    const char *cuda = NULL;
    FOR_EACH (const KernelGroup, group, groups) {
        const PtxVersion *known = ptx_version_of(group->ptx_version);
        if (known && (!cuda || version_compare(known->cuda, cuda) > 0))
            cuda = known->cuda;
    }
    return cuda;
}
