/* The packages that carry out a plan. */
#include "plan/plan.h"

#include "base/version.h"
#include "compat/toolkit.h"

#define JAX_LINKS "https://storage.googleapis.com/jax-releases/jax_cuda_releases.html"
#define FIRST_CUDA_IN_CONDA_FORGE "9.2"

enum { FIRST_SM_OF_NEW_CUDNN = 75 };

static const char *pinned(const char *name, const char *version)
{
    return str_format(version_length(version) >= 3 ? "%s==%s" : "%s==%s.*", name, version);
}

const char *torch_build_name(const char *cuda)
{
    return str_format("cu%s", str_replace(cuda, ".", ""));
}

const char *tensorflow_package(const char *version)
{
    return version_compare(version, "2.1") < 0 ? "tensorflow-gpu" : "tensorflow";
}

static PipInstall torch_install(const Choice *torch)
{
    return (PipInstall){.requirements = STRLIST(pinned("torch", torch->version)),
                        .index = str_format(TORCH_INDEX "%s", torch_build_name(torch->cuda))};
}

static void add_jax(const Choice *jax, PipInstall *install)
{
    long long major = version_part(jax->cuda, 0);
    if (version_compare(jax->version, "0.4.26") >= 0) {
        strlist_add(&install->requirements,
                    pinned(str_format("jax[cuda%lld]", major), jax->version));
        return;
    }
    /* These set no upper limits, and break with what came after them. */
    StrList words = STRLIST(pinned(str_format("jax[cuda%lld_pip]", major), jax->version),
                            str_format("nvidia-cudnn-cu%lld<9", major), "numpy<2", "scipy<1.13");
    FOR_EACH (const char *, word, words)
        strlist_add_once(&install->requirements, *word);
    install->links = JAX_LINKS;
}

static StrList tensorflow_words(const VersionPlan *plan)
{
    const char *version = plan->frameworks[TENSORFLOW].version;
    bool has_wheels = version_compare(version, FIRST_TENSORFLOW_WITH_WHEELS) >= 0;
    /* Its extra pins other versions than a second framework does, so it borrows that one's. */
    bool borrows = plan->frameworks[TORCH].build || plan->frameworks[JAX].build;
    const char *name = tensorflow_package(version);
    StrList words =
        STRLIST(pinned(has_wheels && !borrows ? "tensorflow[and-cuda]" : name, version));
    if (has_wheels && borrows && !plan->frameworks[JAX].build)
        strlist_add(&words, pinned("nvidia-cuda-nvcc-cu12", plan->cuda));
    for (const HiddenPin *pin = hidden_pins; pin->requirement; pin++)
        if (pin->framework == TENSORFLOW && version_is_between(version, pin->first, pin->last))
            strlist_add(&words, pin->requirement);
    return words;
}

static StrList conda_libraries(const char *cuda, const char *cudnn)
{
    return STRLIST(str_format("cudatoolkit=%s", cuda),
                   str_format("cudnn>=%s,<%lld", cudnn, version_part(cudnn, 0) + 1));
}

/* NVIDIA's wheels for CUDA 11 are 11.8's, which serve a build for 11.1 or later. */
static StrList wheel_libraries(const char *cuda, const char *cudnn)
{
    StrList words = {0};
    if (!version_is_between(cuda, "11.1", "11.8"))
        return words;
    StrList names =
        STRLIST("cuda-runtime", "cublas", "cufft", "curand", "cusolver", "cusparse", "cuda-nvcc");
    FOR_EACH (const char *, name, names)
        strlist_add(&words, str_format("nvidia-%s-cu11", *name));
    strlist_add(&words, str_format("nvidia-cudnn-cu11>=%s,<9", cudnn));
    return words;
}

Recipe plan_recipe(const VersionPlan *plan, const Givens *givens)
{
    Recipe recipe = {0};
    const Choice *torch = &plan->frameworks[TORCH];
    const Choice *tensorflow = &plan->frameworks[TENSORFLOW];
    PipInstall rest = {0};
    if (torch->build)
        *LIST_ADD(recipe.pip_installs) = torch_install(torch);
    if (torch->build && version_compare(torch->version, "2.3") < 0)
        strlist_add(&rest.requirements, "numpy<2");
    if (plan->frameworks[JAX].build)
        add_jax(&plan->frameworks[JAX], &rest);
    if (tensorflow->build && !tensorflow->from_source) {
        StrList words = tensorflow_words(plan);
        FOR_EACH (const char *, word, words)
            strlist_add_once(&rest.requirements, *word);
        if (version_compare(tensorflow->version, FIRST_TENSORFLOW_WITH_WHEELS) < 0 &&
            version_compare(plan->cuda, FIRST_CUDA_IN_CONDA_FORGE) >= 0) {
            recipe.conda_packages = conda_libraries(plan->cuda, plan->cudnn);
            recipe.wheel_packages = wheel_libraries(plan->cuda, plan->cudnn);
        }
    }
    if (!torch->build && rest.requirements.count > 0 && version_is_of(plan->cudnn, "9") &&
        givens->oldest_sm > 0 && givens->oldest_sm < FIRST_SM_OF_NEW_CUDNN)
        strlist_add(&rest.requirements, "nvidia-cudnn-cu12<9.11");
    if (rest.requirements.count > 0)
        *LIST_ADD(recipe.pip_installs) = rest;
    return recipe;
}
