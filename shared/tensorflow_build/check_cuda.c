#include "shared/checks/checks.h"

#include "shared/base/quote.h"
#include "shared/base/size.h"
#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/frameworks/own_code.h"
#include "shared/tensorflow_build/obstacle.h"
#include "shared/tensorflow_build/releases.h"

static bool runs_here(const Subject *subject, const char *cuda)
{
    Constraints constraints = subject_constraints(subject);
    StrList capabilities = choices_of(subject).capabilities;
    FOR_EACH (const char *, capability, capabilities)
        if (cuda_code_for(cuda_release(cuda), sm_of(*capability)) == CODE_NONE)
            return false;
    return driver_runs(&constraints, cuda);
}

static bool is_in_range(const Checkout *checkout, const char *cuda)
{
    const char *first = NULL;
    const char *last = NULL;
    tensorflow_source_range(checkout->version, &first, &last);
    return version_is_between(cuda, first, last);
}

const char *cuda_to_change_to(const Subject *subject)
{
    const BuildFacts *build = &subject->distro->build;
    const Checkout *checkout = &build->checkout;
    const char *chosen = str_or(build->toolkit.version, build->toolkit.wanted);
    if (checkout->is_hermetic ||
        (!str_empty(chosen) && is_in_range(checkout, chosen) && runs_here(subject, chosen)))
        return NULL;
    FOR_EACH (const Toolkit, other, subject->distro->toolkits.found)
        if (other->has_nvcc && is_in_range(checkout, other->version) &&
            runs_here(subject, other->version))
            return other->version;
    /* The newest, since NVIDIA has archives only from 11.4. */
    const char *newest = NULL;
    for (const CudaRelease *release = cuda_releases; release->cuda; release++)
        if (is_in_range(checkout, release->cuda) && runs_here(subject, release->cuda))
            newest = release->cuda;
    return newest;
}

static const char *cudnn_to_install(const Subject *subject, const char *cuda)
{
    const FrameworkBuild *tested = framework_build(descriptor_named("tensorflow"),
                                                   subject->distro->build.checkout.version, NULL);
    long long major = version_part(tested ? tested->cudnn : LAST_CUDNN_BEFORE_HERMETIC, 0);
    /* A later CUDA than the tested one may have no cuDNN of the tested major. */
    FOR_ROWS (CudnnRange, range, cudnn_ranges)
        if (version_part(range->last, 0) >= major &&
            version_is_between(cuda, NULL, range->last_cuda))
            return str_format("cudnn=%lld", size_max(major, version_part(range->first, 0)));
    return str_format("cudnn=%lld", major);
}

static void advise_install(const Subject *subject, Finding *finding, const char *cuda)
{
    const CudaRelease *release = cuda_release(cuda);

    Action install = action_install(str_format("cuda=%s", cuda), NULL);
    if (!release || !release->runfile) {
        advise(finding, TR("Install the whole of CUDA %s and cuDNN into your home."), cuda);
        strlist_add(&install.install.wishes, cudnn_to_install(subject, cuda));
        advise_action(finding, install);
        return;
    }
    advise(finding,
           TR("Download %s from " CUDA_ARCHIVE_PAGE " and its cuDNN from " CUDNN_ARCHIVE_PAGE
              " into the current folder, then install both into your home."),
           release->runfile);
    install.install.files = STRLIST(release->runfile, "cudnn-*");
    advise_action(finding, install);
}

static void judge_targets(const Subject *subject, Finding *finding,
                          const TensorflowChoices *choices)
{
    Constraints constraints = subject_constraints(subject);
    if (choices->capabilities.count == 0) {
        obstacle(finding, STATUS_FAIL, "%s",
                 TR("The driver did not tell the GPU's compute capability."));
        advise(finding, "%s",
               TR("See wslcuda status, or name the card's with --capability, as in 8.6."));
    }
    if (!choices->cuda)
        return;
    if (!driver_runs(&constraints, choices->cuda))
        obstacle(finding, STATUS_FAIL, TR("The driver runs CUDA up to %s, and not %s."),
                 constraints.driver_cuda, choices->cuda);
    FOR_EACH (const char *, capability, choices->capabilities) {
        GpuCode code = cuda_code_for(cuda_release(choices->cuda), sm_of(*capability));
        if (code == CODE_NONE)
            obstacle(finding, STATUS_FAIL, TR("CUDA %s cannot compile for compute capability %s."),
                     choices->cuda, *capability);
        if (code != CODE_PTX)
            continue;
        obstacle(finding, STATUS_WARN,
                 TR("CUDA %s has no machine code for compute capability %s, so the driver must "
                    "compile the wheel's PTX at its first start."),
                 choices->cuda, *capability);
        advise(finding, "%s", TR("Only a newer TensorFlow, with a newer CUDA, avoids that."));
    }
}

static void judge_hermetic(const Subject *subject, Finding *finding,
                           const TensorflowChoices *choices)
{
    const BuildFacts *build = &subject->distro->build;
    if (!choices->cuda) {
        obstacle(finding, STATUS_FAIL, TR("This checkout cannot download CUDA %s."),
                 build->toolkit.wanted);
        advise(finding, "%s", TR("Leave out --cuda."));
        if (build->checkout.known_cuda.count > 0)
            note(finding, TR("It knows these: %s."), str_join(build->checkout.known_cuda, ", "));
        return;
    }
    if (!runs_here(subject, choices->cuda))
        advise(finding, "%s",
               TR("wslcuda plan tensorflow finds a release that suits this machine."));
    pass(finding, TR("Bazel downloads CUDA %s and cuDNN %s itself; no installed toolkit is used."),
         choices->cuda, choices->cudnn);
}

/* Returns whether the toolkit can stay, with a cuDNN added at most. */
static bool judge_toolkit(const Subject *subject, Finding *finding)
{
    const BuildFacts *build = &subject->distro->build;
    const BuildToolkit *toolkit = &build->toolkit;
    const char *version = build->checkout.version;
    if (str_empty(toolkit->version)) {
        obstacle(finding, STATUS_FAIL, "%s",
                 str_empty(toolkit->wanted)
                     ? TR("No CUDA toolkit was found.")
                     : str_format(TR("CUDA %s is not installed."), toolkit->wanted));
        return false;
    }
    if (!is_in_range(&build->checkout, toolkit->version))
        obstacle(finding, STATUS_WARN, TR("TensorFlow %s is not known to compile with CUDA %s."),
                 version, toolkit->version);
    if (toolkit->lacking.count > 0)
        obstacle(finding, STATUS_FAIL, TR("./configure would not find these in %s: %s."),
                 toolkit->root, str_join(toolkit->lacking, ", "));
    if (str_empty(toolkit->moved_cublas))
        return toolkit->lacking.count == 0;
    bool is_found = version_compare(version, FIRST_TENSORFLOW_WITH_CUDA_PATHS) >= 0;
    if (is_found)
        note(finding, TR("cuBLAS lies outside the toolkit, in %s, so that folder is searched too."),
             toolkit->moved_cublas);
    else
        obstacle(finding, STATUS_FAIL,
                 TR("cuBLAS lies outside the toolkit, in %s, where TensorFlow %s does not look."),
                 toolkit->moved_cublas, version);
    return is_found && toolkit->lacking.count == 0;
}

/* Returns whether it will do. */
static bool judge_cudnn(const Subject *subject, Finding *finding, const TensorflowChoices *choices)
{
    const BuildFacts *build = &subject->distro->build;
    const AddOn *cudnn = add_on_at(&subject->distro->toolkits.cudnn, build->toolkit.cudnn_root);
    if (!cudnn)
        obstacle(finding, STATUS_FAIL, "%s", TR("There is no cuDNN for this toolkit."));
    else if (str_empty(cudnn->header_version) || str_empty(cudnn->library))
        obstacle(finding, STATUS_FAIL, TR("cuDNN in %s lacks %s."), cudnn->root,
                 str_empty(cudnn->library) ? "libcudnn.so" : "cudnn.h");
    else if (!version_is_between(choices->cudnn, NULL, LAST_CUDNN_BEFORE_HERMETIC))
        obstacle(finding, STATUS_FAIL, TR("TensorFlow %s needs cuDNN 8 or older, and %s has %s."),
                 build->checkout.version, cudnn->root, choices->cudnn);
    else
        return true;
    return false;
}

static void judge_nccl(const Subject *subject, Finding *finding)
{
    const BuildFacts *build = &subject->distro->build;
    const AddOns *all = &subject->distro->toolkits.nccl;
    const AddOn *nccl = add_on_at(all, build->toolkit.nccl_root);
    bool is_asked_for = version_compare(build->wanted_nccl, NCCL_MAJOR) >= 0;
    if (nccl && !str_empty(nccl->header_version) && !str_empty(nccl->library)) {
        note(finding, TR("NCCL %s in %s is used."), nccl->header_version, nccl->root);
        return;
    }
    if (!nccl && str_empty(all->repository) && !is_asked_for) {
        note(finding, "%s", TR("There is no NCCL, so Bazel fetches and compiles its own."));
        return;
    }
    obstacle(finding, is_asked_for ? STATUS_FAIL : STATUS_WARN,
             is_asked_for
                 ? TR("TF_NCCL_VERSION asks for an installed NCCL, but %s is missing.")
                 : TR("%s is missing, so Bazel would fetch and compile an NCCL of its own."),
             nccl && str_empty(nccl->library) ? "libnccl.so" : "nccl.h");
    if (!str_empty(all->repository))
        note(finding, TR("The package %s only adds a repository, and is not NCCL itself."),
             all->repository);
    advise(finding, "%s", TR("Install the whole of NCCL."));
    advise_action(finding, action_install("nccl", NULL));
}

static void judge_installed(const Subject *subject, Finding *finding,
                            const TensorflowChoices *choices)
{
    const BuildToolkit *toolkit = &subject->distro->build.toolkit;
    const char *other = cuda_to_change_to(subject);
    const char *cuda = str_or(other, str_or(toolkit->version, toolkit->wanted));
    bool is_whole = judge_toolkit(subject, finding);
    bool has_cudnn = !choices->cuda || judge_cudnn(subject, finding, choices);
    if (str_empty(cuda) || !runs_here(subject, cuda) ||
        !is_in_range(&subject->distro->build.checkout, cuda)) {
        advise(finding, "%s",
               TR("wslcuda plan tensorflow finds a release that suits this machine."));
    } else if (other && toolkit_of_version(&subject->distro->toolkits, other)) {
        advise(finding, TR("Add --cuda %s, which is installed."), other);
    } else if (other || !is_whole) {
        advise_install(subject, finding, cuda);
    } else if (!has_cudnn) {
        advise(finding, "%s", TR("Add a cuDNN to the toolkit."));
        if (toolkit_in_use(&subject->distro->toolkits) !=
            toolkit_at(&subject->distro->toolkits, toolkit->root))
            advise_install(subject, finding, cuda);
        else
            advise_action(finding, action_install(cudnn_to_install(subject, cuda), NULL));
    }
    if (choices->cuda)
        judge_nccl(subject, finding);
    if (!is_problem(finding->status))
        pass(finding, TR("CUDA %s in %s with cuDNN %s, for compute capability %s."), choices->cuda,
             toolkit->root, choices->cudnn, str_join(choices->capabilities, ", "));
}

void check_build_cuda(const Subject *subject, Finding *finding)
{
    TensorflowChoices choices = choices_of(subject);
    judge_targets(subject, finding, &choices);
    if (subject->distro->build.checkout.is_hermetic)
        judge_hermetic(subject, finding, &choices);
    else
        judge_installed(subject, finding, &choices);
}
