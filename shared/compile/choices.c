#include "compile/choices.h"

#include "base/size.h"
#include "base/version.h"
#include "compat/archives.h"
#include "compat/tensorflow_source.h"
#include "compat/toolkit.h"

/* Rules of thumb: most files take under 1 GB to compile, and the CUDA kernels several. */
#define BYTES_PER_BAZEL_JOB (5 * GIB / 2)
#define BYTES_OF_BAZEL_ITSELF (2 * GIB)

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

/* The newest release of that CUDA that the checkout can download. Without its list, the oldest,
 * which it is most likely to know. */
static const char *release_of(const Checkout *checkout, const char *cuda)
{
    StrList releases =
        checkout->known_cuda.count > 0 ? checkout->known_cuda : archive_labels("cuda");
    int order = checkout->known_cuda.count > 0 ? 1 : -1;
    const char *best = NULL;
    FOR_EACH (const char *, release, releases)
        if (version_is_of(*release, cuda) && (!best || order * version_compare(*release, best) > 0))
            best = *release;
    return best;
}

static void choose_hermetic_cuda(const BuildFacts *build, int newest_sm, TensorflowChoices *choices)
{
    const Checkout *checkout = &build->checkout;
    const CudaRelease *first = first_cuda_for(newest_sm);
    choices->cuda = str_or(checkout->default_cuda, DEFAULT_HERMETIC_CUDA);
    choices->cudnn = str_or(checkout->default_cudnn, DEFAULT_HERMETIC_CUDNN);
    if (!str_empty(build->toolkit.wanted))
        choices->cuda = release_of(checkout, build->toolkit.wanted);
    else if (first && cuda_code_for(cuda_release(choices->cuda), newest_sm) == CODE_PTX)
        choices->cuda = str_or(release_of(checkout, first->cuda), choices->cuda);
    if (version_compare(choices->cudnn, oldest_cudnn_for(choices->cuda)) < 0)
        choices->cudnn = oldest_cudnn_for(choices->cuda);
}

static const Compiler *clang_from(Compilers compilers, const char *oldest)
{
    FOR_EACH (const Compiler, compiler, compilers)
        if (compiler->is_clang && version_compare(compiler->version, oldest) >= 0)
            return compiler;
    return NULL;
}

static void choose_hermetic_compiler(const BuildFacts *build, TensorflowChoices *choices)
{
    const Checkout *checkout = &build->checkout;
    /* ./configure insists on a compiler's path, even where Bazel brings its own. */
    if (checkout->brings_compiler) {
        choices->compiler = build->compilers.items;
        choices->adds_nvcc = checkout->has_cuda_nvcc;
        return;
    }
    long long newest_sm = 0;
    FOR_EACH (const Target, target, choices->targets)
        newest_sm = size_max(newest_sm, target->sm);
    choices->compiler = clang_from(build->compilers, oldest_clang_for((int)newest_sm));
    if (!choices->compiler && checkout->has_cuda_nvcc) {
        choices->compiler = clang_from(build->compilers, oldest_clang_for(0));
        choices->adds_nvcc = choices->compiler;
    }
    if (!choices->compiler)
        choices->compiler = gcc_for(build->compilers, choices->cuda, NULL);
}

static const char *bazel_needed(const Checkout *checkout)
{
    const char *tested = tensorflow_tested_bazel(checkout->version);
    if (!str_empty(checkout->bazel))
        return checkout->bazel;
    return tested && version_is_between(tested, str_or(checkout->oldest_bazel, NULL),
                                        str_or(checkout->newest_bazel, NULL))
               ? tested
               : str_or(checkout->oldest_bazel, NULL);
}

TensorflowChoices tensorflow_choices(const HostFacts *host, const DistroFacts *distro)
{
    const BuildFacts *build = &distro->build;
    const AddOn *cudnn = add_on_at(&distro->toolkits.cudnn, build->toolkit.cudnn_root);
    TensorflowChoices choices = {
        .bazel = bazel_needed(&build->checkout),
        .cuda = str_or(build->toolkit.version, NULL),
        .cudnn = cudnn ? str_or(cudnn->header_version, cudnn->library_version) : NULL,
        .capabilities = build->capabilities.count > 0 ? build->capabilities
                                                      : measured_capabilities(host, distro),
        .jobs = jobs_for(build->capacity, BYTES_PER_BAZEL_JOB, BYTES_OF_BAZEL_ITSELF),
        .memory_bytes = size_max(build->capacity.memory_bytes - BYTES_OF_BAZEL_ITSELF, GIB)};
    long long newest_sm = 0;
    FOR_EACH (const char *, capability, choices.capabilities)
        newest_sm = size_max(newest_sm, sm_of(*capability));
    if (build->checkout.is_hermetic)
        choose_hermetic_cuda(build, (int)newest_sm, &choices);
    choices.targets = targets_for(choices.cuda, choices.capabilities);
    if (build->checkout.is_hermetic)
        choose_hermetic_compiler(build, &choices);
    else
        choices.compiler = gcc_for(build->compilers, choices.cuda, build->toolkit.newest_gcc);
    return choices;
}
