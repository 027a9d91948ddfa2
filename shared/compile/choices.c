#include "shared/compile/choices.h"

#include "shared/base/size.h"
#include "shared/base/version.h"
#include "shared/compat/toolkit.h"

static Target target_for(const CudaRelease *release, int sm)
{
    if (!release || sm <= release->highest_sm)
        return (Target){release && sm < release->lowest_sm ? 0 : sm, false};
    /* Machine code runs on the later GPUs of its generation. */
    if (sm / 10 == release->highest_sm / 10)
        return (Target){sm / 10 * 10, false};
    return (Target){release->highest_sm / 10 * 10, true};
}

Targets targets_for(const char *cuda, StrList capabilities)
{
    Targets targets = {0};
    FOR_EACH (const char *, capability, capabilities) {
        Target target = target_for(cuda_release(cuda), sm_of(*capability));
        FOR_EACH (Target, earlier, targets) {
            earlier->is_ptx_only |= earlier->sm == target.sm && target.is_ptx_only;
            target.sm = earlier->sm == target.sm ? 0 : target.sm;
        }
        if (target.sm > 0)
            *LIST_ADD(targets) = target;
    }
    return targets;
}

StrList measured_capabilities(const HostFacts *host, const DistroFacts *distro)
{
    const DriverAnswer *answers[] = {&distro->gpu.cuda, &distro->gpu.nvml,
                                     host ? &host->nvml : &distro->gpu.smi};
    StrList capabilities = {0};
    for (size_t i = 0; i < COUNT_OF(answers) && capabilities.count == 0; i++) {
        FOR_EACH (const Gpu, gpu, answers[i]->gpus)
            if (sm_of(gpu->capability) > 0)
                strlist_add_once(&capabilities, gpu->capability);
    }
    return capabilities;
}

const Compiler *gcc_for(Compilers compilers, const char *cuda, const char *newest_gcc)
{
    const CudaRelease *release = cuda_release(cuda);
    const char *newest = str_or(newest_gcc, release ? release->newest_gcc : NULL);
    FOR_EACH (const Compiler, compiler, compilers)
        if (!compiler->is_clang && version_is_between(compiler->version, NULL, newest))
            return compiler;
    return NULL;
}

long long jobs_for(Capacity capacity, long long bytes_per_job, long long kept_bytes)
{
    /* The kernel keeps a few percent, so 15.6 GB counts as 16. */
    long long fitting = (size_round_up(capacity.memory_bytes, GIB) - kept_bytes) / bytes_per_job;
    return size_max(size_min(fitting, capacity.processors), 1);
}

const Toolkit *toolkit_of_version(const ToolkitFacts *toolkits, const char *version)
{
    const Toolkit *used = toolkit_in_use(toolkits);
    const Toolkit *best = NULL;
    version = version_length(version) > 2 ? version_major_minor(version) : version;
    FOR_EACH (const Toolkit, toolkit, toolkits->found)
        if (toolkit->has_nvcc && version_is_of(toolkit->version, version) &&
            (!best || toolkit == used ||
             (best != used && version_compare(toolkit->version, best->version) > 0)))
            best = toolkit;
    return best;
}

const AddOn *add_on_at(const AddOns *all, const char *root)
{
    FOR_EACH (const AddOn, add_on, all->found)
        if (!str_empty(root) && str_eq(add_on->root, root))
            return add_on;
    return NULL;
}
