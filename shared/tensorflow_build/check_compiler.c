#include "shared/checks/checks.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/tensorflow_build/obstacle.h"
#include "shared/tensorflow_build/releases.h"

static void advise_gcc(const Subject *subject, Finding *finding, const char *newest)
{
    long long major = str_empty(newest) ? NEWEST_GCC_TO_ADVISE : version_part(newest, 0);
    major = major < NEWEST_GCC_TO_ADVISE ? major : NEWEST_GCC_TO_ADVISE;
    advise(finding, TR("Install g++ %lld beside the system's compiler; wslcuda then finds it."),
           major);
    if (major >= LIKELY_OLDEST_GCC_IN_UBUNTU)
        advise_getting_tools(subject, finding, str_format("g++-%lld", major),
                             str_format("gxx_linux-64=%lld", major));
    else if (major >= LIKELY_OLDEST_GCC_IN_CONDA_FORGE)
        advise_getting_tools(subject, finding, NULL, str_format("gxx_linux-64=%lld", major));
}

static void advise_clang(const Subject *subject, Finding *finding)
{
    advise(finding, "%s",
           TR("Install clang " TESTED_CLANG " and its linker; wslcuda then finds them."));
    advise_getting_tools(subject, finding, "clang-" TESTED_CLANG " lld",
                         "clangxx=" TESTED_CLANG " lld=" TESTED_CLANG);
}

static void judge_gcc(const Subject *subject, Finding *finding, const TensorflowChoices *choices)
{
    const BuildFacts *build = &subject->distro->build;
    const char *other = cuda_to_change_to(subject);
    const char *cuda = str_or(other, choices->cuda);
    const CudaRelease *release = cuda_release(cuda);
    const char *newest =
        str_or(other ? NULL : build->toolkit.newest_gcc, release ? release->newest_gcc : NULL);
    const Compiler *gcc = gcc_for(build->compilers, cuda, newest);
    const Compiler *any = gcc_for(build->compilers, NULL, NULL);
    const char *oldest = tensorflow_oldest_gcc(build->checkout.version);
    if (!any)
        obstacle(finding, STATUS_FAIL, "%s", TR("There is no g++."));
    else if (!gcc)
        obstacle(finding, STATUS_FAIL, TR("CUDA %s accepts gcc up to %s, but %s is %s."), cuda,
                 newest, any->cc, any->version);
    else if (version_is_valid(gcc->version) && version_compare(gcc->version, oldest) < 0)
        obstacle(finding, STATUS_WARN, TR("TensorFlow %s needs gcc %s or later, and %s is %s."),
                 build->checkout.version, oldest, gcc->cc, gcc->version);
    else if (!version_is_valid(gcc->version))
        skip(finding, TR("%s did not tell its version."), gcc->cc);
    else
        pass(finding, TR("nvcc gets gcc %s (%s)."), gcc->version, gcc->cc);
    if (is_problem(finding->status))
        advise_gcc(subject, finding, newest);
}

static void judge_hermetic(const Subject *subject, Finding *finding,
                           const TensorflowChoices *choices)
{
    const BuildFacts *build = &subject->distro->build;
    const Compiler *compiler = choices->compiler;
    if (compiler && build->checkout.brings_compiler)
        pass(finding, "%s", TR("Bazel downloads its own compiler."));
    else if (!compiler)
        obstacle(finding, STATUS_FAIL, "%s", TR("There is no compiler that this build can use."));
    else if (!compiler->is_clang)
        obstacle(finding, STATUS_WARN,
                 TR("TensorFlow %s is tested with clang 17 and 18, and would get gcc %s."),
                 build->checkout.version, compiler->version);
    else if (strlist_has(build->lacking_tools, "ld.lld"))
        obstacle(finding, STATUS_FAIL, "%s", TR("This checkout links with lld, which is missing."));
    else
        pass(finding,
             choices->adds_nvcc ? TR("clang %s (%s) compiles for the CPU, and nvcc for the GPU.")
                                : TR("clang %s (%s) compiles for the CPU and the GPU."),
             compiler->version, compiler->cc);
    if (is_problem(finding->status))
        advise_clang(subject, finding);
}

void check_build_compiler(const Subject *subject, Finding *finding)
{
    TensorflowChoices choices = choices_of(subject);
    if (subject->distro->build.checkout.is_hermetic)
        judge_hermetic(subject, finding, &choices);
    else
        judge_gcc(subject, finding, &choices);
}
