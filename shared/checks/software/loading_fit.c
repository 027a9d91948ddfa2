/* A package's or a file's GPU code against the driver and the GPUs. */
#include "shared/checks/software/loading.h"

#include "shared/base/version.h"
#include "shared/binary/kernels.h"
#include "shared/checks/software/package_advice.h"
#include "shared/checks/software/remedies.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"
#include "shared/os/files.h"

static void advise_newer_driver(const Judging *judging, const char *driver)
{
    advise_newer_driver_or_else(judging->subject, judging->finding,
                                str_or(driver, TR("the current one")));
}

void judge_cuda_major(Judging *judging)
{
    const char *cuda = judging->code.cuda;
    Constraints constraints = subject_constraints(judging->subject);
    if (str_empty(cuda) || has_failed(judging->subject, "host.driver") ||
        !cuda_is_beyond_driver(&constraints, cuda))
        return;
    bool advises =
        flag_code(judging, STATUS_FAIL,
                  str_format(TR("%s is built for CUDA %s, but the driver runs CUDA only up to %s."),
                             judging->name, cuda, constraints.driver_cuda));
    mark_fault(judging->finding, FAULT_DRIVER);
    if (advises)
        advise_newer_driver(judging, driver_minimum_for(cuda, constraints.system != TARGET_LINUX));
    mend_by_other_build(judging, advises);
}

static bool is_of_cudnn(const Judging *judging, const KernelFile *file)
{
    return is_part_of_library(path_name(file->path), "cudnn") &&
           !str_eq(path_name(file->path), judging->name);
}

static const char *targets_text(const KernelFile *file)
{
    return str_join(kernels_main_targets(file->groups), " ");
}

static void flag_kernels(Judging *judging, const KernelFile *file, KernelFit fit, int sm)
{
    const char *name = str_empty(judging->code.cuda)
                           ? judging->name
                           : str_format(TR("%s for CUDA %s"), judging->name, judging->code.cuda);
    const char *ptx_cuda = kernels_ptx_cuda(file->groups);
    const char *summary =
        fit == KERNELS_ABSENT
            ? str_format(TR("%s has no kernels for compute capability %s (sm_%d)."), name,
                         capability_of(sm), sm)
            : str_format(
                  TR("%s has only PTX for compute capability %s (sm_%d), of CUDA %s, and the "
                     "driver compiles that only up to %s."),
                  judging->name, capability_of(sm), sm, ptx_cuda,
                  subject_constraints(judging->subject).driver_cuda);
    bool advises = flag_code(judging, STATUS_FAIL, summary);
    mark_fault(judging->finding, fit == KERNELS_ABSENT ? FAULT_KERNELS : FAULT_DRIVER);
    if (judging->package || judging->framework)
        note(judging->finding, TR("%s has code for %s."), path_name(file->path),
             targets_text(file));
    if (advises && fit == KERNELS_PTX_TOO_NEW)
        advise_newer_driver(judging, driver_branch_for(ptx_cuda));
    mend_by_other_build(judging, advises);
}

/* The essential file that fits worst; without any, the file that fits best. */
static const KernelFile *deciding_file(const Judging *judging, int sm, KernelFit *fit)
{
    const char *driver_cuda = subject_constraints(judging->subject).driver_cuda;
    const KernelFile *chosen = NULL;
    FOR_EACH (const KernelFile, file, judging->code.kernels) {
        KernelFit own = kernels_fit(file->groups, sm, driver_cuda);
        bool decides = !chosen || file->is_essential > chosen->is_essential;
        if (chosen && file->is_essential == chosen->is_essential)
            decides = file->is_essential ? own < *fit : own > *fit;
        if (decides && !is_of_cudnn(judging, file)) {
            chosen = file;
            *fit = own;
        }
    }
    return chosen;
}

static void advise_other_cudnn(const Judging *judging, const KernelFile *file, int sm)
{
    const char *cuda = newest_cuda_of(str_or(judging->code.cuda, USUAL_CUDA));
    const char *cudnn = newest_cudnn_for(cuda, sm);
    const GpuPackage *framework = judging->framework;
    if (cudnn && cuda_code_for(cuda_release(cuda), sm) == CODE_MACHINE &&
        !(framework && framework->pins_libraries)) {
        advise(judging->finding, TR("Install cuDNN %s, built for CUDA %s."), cudnn, cuda);
        const char *wheel = str_format("nvidia-cudnn-cu%lld==%s.*", version_part(cuda, 0), cudnn);
        if (str_contains(path_with_slashes(file->path), "/nvidia/cudnn/"))
            propose_packages(judging->subject, judging->finding,
                             recipe_of_requirements(STRLIST(wheel)));
    } else if (framework) {
        /* The rest of it works, so it is not replaced. */
        advise_build_elsewhere(judging->subject, judging->finding, framework);
    } else {
        mend_by_other_build(judging, true);
    }
}

static void judge_other_files(Judging *judging, int sm)
{
    const char *driver_cuda = subject_constraints(judging->subject).driver_cuda;
    FOR_EACH (const KernelFile, file, judging->code.kernels) {
        if (kernels_fit(file->groups, sm, driver_cuda) != KERNELS_ABSENT)
            continue;
        if (!is_of_cudnn(judging, file)) {
            note(judging->finding, TR("Of %s, %s is only for other GPUs: %s."), judging->name,
                 path_name(file->path), targets_text(file));
        } else if (flag_code(judging, STATUS_WARN,
                             str_format(TR("%s loads a cuDNN that has no kernels for compute "
                                           "capability %s, so convolutions fail: %s."),
                                        judging->name, capability_of(sm), file->path))) {
            advise_other_cudnn(judging, file, sm);
        }
        if (is_of_cudnn(judging, file))
            mark_fault(judging->finding, FAULT_KERNELS);
    }
}

static bool judge_gpu(Judging *judging, int sm)
{
    KernelFit fit = KERNELS_UNKNOWN;
    const KernelFile *file = deciding_file(judging, sm, &fit);
    if (fit < KERNELS_UNKNOWN) {
        flag_kernels(judging, file, fit, sm);
        return true;
    }
    if (fit == KERNELS_BY_PTX)
        note(judging->finding,
             TR("The driver must compile the kernels of %s for compute capability %s, so the first "
                "run is slow."),
             judging->name, capability_of(sm));
    else if (fit == KERNELS_PARTLY)
        note(judging->finding, TR("Only a part of the kernels of %s is for compute capability %s."),
             judging->name, capability_of(sm));
    judge_other_files(judging, sm);
    return fit != KERNELS_UNKNOWN;
}

bool judge_kernels(Judging *judging)
{
    Constraints constraints = subject_constraints(judging->subject);
    bool is_known = constraints.oldest_sm > 0 && judge_gpu(judging, constraints.oldest_sm);
    if (constraints.newest_sm != constraints.oldest_sm)
        is_known &= judge_gpu(judging, constraints.newest_sm);
    return is_known;
}
