/* The packages that carry out a plan. */
#include "shared/plan/plan.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"

#define JAX_LINKS "https://storage.googleapis.com/jax-releases/jax_cuda_releases.html"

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
    return version_is_between(version, NULL, LAST_TENSORFLOW_WITH_GPU_PACKAGE) ? "tensorflow-gpu"
                                                                               : "tensorflow";
}

static PipInstall torch_install(const Choice *torch)
{
    return (PipInstall){.requirements = STRLIST(pinned("torch", torch->version)),
                        .index = str_format(TORCH_INDEX "%s", torch_build_name(torch->cuda))};
}

static void add_pins(StrList *words, FrameworkId id, const char *version)
{
    FOR_ROWS (HiddenPin, pin, framework_package(id)->pins)
        if (version_is_between(version, pin->first, pin->last))
            strlist_add_once(words, pin->requirement);
}

static const char *cudnn_wheel_below(const char *cuda, const char *release)
{
    return str_format("nvidia-cudnn-cu%lld<%s", version_part(cuda, 0), release);
}

static const char *next_major(const char *version)
{
    return str_format("%lld", version_part(version, 0) + 1);
}

static void add_jax(const Choice *jax, PipInstall *install)
{
    bool is_old = version_compare(jax->version, FIRST_JAX_WITH_PLUGIN_EXTRA) < 0;
    const char *usual = str_format("cuda%lld%s", version_part(jax->cuda, 0), is_old ? "_pip" : "");
    const char *name = str_format("jax[%s]", str_or(jax->build->extra, usual));
    strlist_add(&install->requirements, pinned(name, jax->version));
    if (!is_old)
        return;
    /* These set no upper limits, and break with what came after them. */
    if (!str_empty(jax->cudnn))
        strlist_add(&install->requirements, cudnn_wheel_below(jax->cuda, next_major(jax->cudnn)));
    add_pins(&install->requirements, JAX, jax->version);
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
        strlist_add(&words, pinned(nvcc_package_for(plan->cuda), plan->cuda));
    add_pins(&words, TENSORFLOW, version);
    return words;
}

static StrList conda_libraries(const char *cuda, const char *cudnn)
{
    return STRLIST(str_format("cudatoolkit=%s", cuda),
                   str_format("cudnn>=%s,<%s", cudnn, next_major(cudnn)));
}

/* NVIDIA's oldest wheels also serve a build for an earlier CUDA with the same library names. */
static StrList wheel_libraries(const char *cuda, const char *cudnn)
{
    StrList words = {0};
    if (!version_is_between(cuda, FIRST_CUDA_WITH_SHARED_NAMES, CUDA_OF_OLDEST_WHEELS))
        return words;
    StrList names =
        STRLIST("cuda-runtime", "cublas", "cufft", "curand", "cusolver", "cusparse", "cuda-nvcc");
    FOR_EACH (const char *, name, names)
        strlist_add(&words, str_format("nvidia-%s-cu%lld", *name, version_part(cuda, 0)));
    strlist_add(&words, str_format("nvidia-cudnn-cu%lld>=%s,<%s", version_part(cuda, 0), cudnn,
                                   next_major(cudnn)));
    return words;
}

Recipe plan_recipe(const VersionPlan *plan, const Constraints *constraints)
{
    Recipe recipe = {0};
    const Choice *torch = &plan->frameworks[TORCH];
    const Choice *tensorflow = &plan->frameworks[TENSORFLOW];
    PipInstall rest = {0};
    if (torch->build)
        *LIST_ADD(recipe.pip_installs) = torch_install(torch);
    if (torch->build)
        add_pins(&rest.requirements, TORCH, torch->version);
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
    const char *too_new = first_cudnn_without(plan->cudnn, constraints->oldest_sm);
    if (too_new && !torch->build && rest.requirements.count > 0 && recipe.conda_packages.count == 0)
        strlist_add(&rest.requirements, cudnn_wheel_below(plan->cuda, too_new));
    if (rest.requirements.count > 0)
        *LIST_ADD(recipe.pip_installs) = rest;
    return recipe;
}
