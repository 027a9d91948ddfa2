#include "shared/checks/software/single_file.h"

#include "shared/checks/checks.h"
#include "shared/checks/software/loading.h"
#include "shared/os/files.h"

/* `fix` repairs only what a check finds. */
static void drop_repairs(Finding *finding)
{
    Actions kept = {0};
    FOR_EACH (const Action, action, finding->advised)
        if (action->kind != ACTION_RUN_FIX)
            *LIST_ADD(kept) = *action;
    finding->advised = kept;
    finding->repairs = (Actions){0};
}

static void judge_gpu_use(Judging *judging, bool knows_kernels)
{
    Finding *finding = judging->finding;
    Constraints constraints = subject_constraints(judging->subject);
    const char *blocker = gpu_blocker(judging->subject);
    if (judging->code.for_cuda != SEEN_YES) {
        if (warn(finding, TR("%s loads, but has no GPU code and links to no CUDA library."),
                 judging->name))
            advise(finding, "%s",
                   TR("It is a build for the CPU, unless it opens a plug-in as it runs: then "
                      "inspect that."));
    } else if (blocker) {
        fail(finding, TR("%s has its libraries, but no program can use the GPU here: see %s."),
             judging->name, blocker);
        advise_wslcuda(finding, IN_DISTRO, "status");
    } else if (constraints.oldest_sm == 0 || str_empty(constraints.driver_cuda)) {
        skip(finding, TR("%s has its libraries. It was not judged against the GPU: see gpu.cuda."),
             judging->name);
    } else {
        pass(finding,
             knows_kernels ? TR("%s runs here: it has its libraries, and code for compute "
                                "capability %s.")
                           : TR("%s has its libraries and suits the driver. It shows no kernels of "
                                "its own to compare with compute capability %s."),
             judging->name, capabilities_text(&constraints));
    }
}

Finding judge_file(const Facts *facts, const DistroHalf *half, const char *path,
                   const LoadedCode *code)
{
    Findings earlier = checks_run(facts);
    Subject subject = {.facts = facts, .earlier = &earlier, .half = half, .distro = &half->facts};
    Finding finding = {.id = "inspect", .half = half};
    Judging judging = {&subject, &finding, path_name(path), *code, .worst = STATUS_OK};
    judge_cuda_major(&judging);
    bool knows_kernels = judge_kernels(&judging);
    judge_loading(&judging);
    if (judging.doubt)
        skip(&finding, "%s", judging.doubt);
    else if (!is_problem(finding.status))
        judge_gpu_use(&judging, knows_kernels);
    drop_repairs(&finding);
    return finding;
}
