#include "shared/tensorflow_build/choices.h"

#include "shared/base/size.h"
#include "shared/base/version.h"
#include "shared/compat/archives.h"
#include "shared/compat/toolkit.h"
#include "shared/tensorflow_build/releases.h"

/* Rules of thumb: most files take under 1 GB to compile, and the CUDA kernels several. */
#define BYTES_PER_BAZEL_JOB (5 * GIB / 2)
#define BYTES_OF_BAZEL_ITSELF (2 * GIB)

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
