#include "install/builder.h"

#include "base/version.h"
#include "change/commands.h"
#include "os/files.h"
#include "os/linux.h"
#include "probe/probes.h"
#include "python/environment.h"

#define PYPI_CN "https://pypi.tuna.tsinghua.edu.cn/simple"
#define CONDA_FORGE_CN "https://mirrors.tuna.tsinghua.edu.cn/anaconda/cloud/conda-forge"
#define TORCH_INDEX_CN "https://mirror.sjtu.edu.cn/pytorch-wheels/"
#define OLDEST_PYTHON_OF_UV "3.8"

static StrList conda_words(const Blueprint *blueprint, const char *verb, StrList packages)
{
    StrList argv = STRLIST(find_conda_program(), verb, "--yes", "--prefix", blueprint->root,
                           "--override-channels", "--channel",
                           blueprint->source->in_china ? CONDA_FORGE_CN : "conda-forge");
    if (blueprint->source->is_offline)
        strlist_add(&argv, "--offline");
    strlist_extend(&argv, packages);
    return argv;
}

static StrList from_source(const Source *source, StrList words)
{
    StrList changed = {0};
    for (size_t i = 0; i < words.count; i++) {
        if (source->is_offline && str_eq(words.items[i], "--index-url"))
            i++;
        else
            strlist_add(&changed, source->in_china
                                      ? str_replace(words.items[i], TORCH_INDEX, TORCH_INDEX_CN)
                                      : words.items[i]);
    }
    if (source->is_offline)
        strlist_add(&changed, "--no-index");
    else if (source->in_china && !strlist_has(words, "--index-url"))
        strlist_extend(&changed, STRLIST("--index-url", PYPI_CN));
    return changed;
}

static bool needs_conda(const Recipe *recipe)
{
    return recipe->conda_packages.count > 0 && recipe->wheel_packages.count == 0;
}

static void add_pip_commands(const Blueprint *blueprint, const Environment *environment,
                             Build *build)
{
    const Recipe *recipe = &blueprint->recipe;
    for (size_t i = 0; i < recipe->pip_installs.count; i++) {
        StrList words = {0};
        strlist_extend(&words, recipe->pip_installs.items[i]);
        if (i + 1 == recipe->pip_installs.count)
            strlist_extend(&words, recipe->wheel_packages);
        *LIST_ADD(build->commands) =
            pip_words(environment, "install", from_source(blueprint->source, words));
    }
}

static Error no_conda(const char *reason)
{
    return str_format(TR("%s Install Miniforge, which needs no root, from "
                         "https://conda-forge.org/download/ and run this again."),
                      reason);
}

Error builder_plan_filling(const Blueprint *blueprint, const Environment *environment,
                           StrList replaced, Build *build)
{
    build->kind = environment->kind;
    if (needs_conda(&blueprint->recipe)) {
        if (environment->kind != ENV_CONDA || !find_conda_program())
            return str_format(TR("Only conda has the CUDA libraries of this release, and %s is not "
                                 "conda's. Name a new folder with --env."),
                              environment->root);
        *LIST_ADD(build->commands) =
            conda_words(blueprint, "install", blueprint->recipe.conda_packages);
    }
    if (environment->kind == ENV_UV &&
        !folder_exists(path_join(environment_site(environment), "pip")) && !find_tool("uv"))
        return str_format(TR("uv made %s, which has no pip, and uv is not on PATH."),
                          environment->root);
    if (replaced.count > 0)
        *LIST_ADD(build->commands) = pip_words(environment, "uninstall", replaced);
    add_pip_commands(blueprint, environment, build);
    return NULL;
}

/* Debian keeps what venv needs for pip in a package of its own. */
static bool can_make_venvs(const char *python)
{
    const char *program = real_path(python);
    return program &&
           folder_exists(str_format("%s/lib/%s/ensurepip", path_parent(path_parent(program)),
                                    path_name(program)));
}

static const char *python_for_venvs(const char *version)
{
    const char *name = str_format("python%s", version);
    StrList folders =
        str_split(str_format("%s:" SYSTEM_PATH, str_or(os_variable("PATH"), "")), ":");
    FOR_EACH (const char *, folder, folders)
        if (**folder == '/' && can_make_venvs(path_join(*folder, name)))
            return path_join(*folder, name);
    /* pyenv's shims do not tell what they start. */
    const char *versions = path_join(user_home(), ".pyenv/versions");
    StrList installed = folder_names(versions);
    FOR_EACH (const char *, each, installed)
        if (version_is_of(*each, version) &&
            can_make_venvs(str_format("%s/%s/bin/%s", versions, *each, name)))
            return str_format("%s/%s/bin/%s", versions, *each, name);
    return NULL;
}

static void add_uv(const Blueprint *blueprint, const char *uv, Build *build)
{
    StrList argv =
        STRLIST(uv, "venv", "--no-project", "--python", blueprint->python, blueprint->root);
    if (blueprint->source->is_offline)
        strlist_add(&argv, "--offline");
    *LIST_ADD(build->commands) = argv;
    build->kind = ENV_UV;
}

/* With no tool that gives this Python: uv from pip, and before that Python itself from apt. */
static Error plan_without_tools(const Blueprint *blueprint, Build *build)
{
    const char *python = python_for_venvs("3");
    const char *own = path_join(user_home(), OWN_UV);
    if (!python && !find_tool("apt-get"))
        return no_conda(TR("There is neither uv, conda nor a Python that can make a venv."));
    if (!python) {
        build->lacking_packages = STRLIST("python3", "python3-venv");
        return NULL;
    }
    StrList install = STRLIST(path_join(own, "bin/python"), "-m", "pip", "install");
    strlist_extend(&install, from_source(blueprint->source, STRLIST("uv")));
    *LIST_ADD(build->commands) = STRLIST(python, "-m", "venv", own);
    *LIST_ADD(build->commands) = install;
    build->gets_uv = true;
    add_uv(blueprint, path_join(own, "bin/uv"), build);
    return NULL;
}

Error builder_plan_new(const Blueprint *blueprint, Build *build)
{
    bool only_conda_serves = needs_conda(&blueprint->recipe);
    bool uv_serves =
        !only_conda_serves && version_compare(blueprint->python, OLDEST_PYTHON_OF_UV) >= 0;
    const char *python = only_conda_serves ? NULL : python_for_venvs(blueprint->python);
    Error error = NULL;
    if (uv_serves && find_tool("uv") && !(python && blueprint->prefers_venv)) {
        add_uv(blueprint, find_tool("uv"), build);
    } else if (python) {
        *LIST_ADD(build->commands) = STRLIST(python, "-m", "venv", blueprint->root);
        build->kind = ENV_VENV;
    } else if (find_conda_program()) {
        StrList packages = STRLIST(str_format("python=%s", blueprint->python), "pip");
        if (only_conda_serves)
            strlist_extend(&packages, blueprint->recipe.conda_packages);
        *LIST_ADD(build->commands) = conda_words(blueprint, "create", packages);
        build->kind = ENV_CONDA;
    } else {
        error = uv_serves
                    ? plan_without_tools(blueprint, build)
                    : no_conda(TR(
                          "Only conda has the Python or the CUDA libraries of so old a release."));
    }
    if (build->commands.count > 0)
        add_pip_commands(blueprint,
                         &(Environment){.root = blueprint->root,
                                        .kind = build->kind,
                                        .python_version = blueprint->python},
                         build);
    return error;
}

StrList builder_settings(const Environment *environment, const VersionPlan *plan,
                         const Recipe *recipe, bool in_wsl)
{
    const char *version = plan->frameworks[TENSORFLOW].version;
    StrList settings = {0};
    if (!version || (recipe->conda_packages.count == 0 && !version_is_of(version, "2.16") &&
                     !version_is_of(version, "2.21")))
        return settings;
    /* cuDNN 8 opens libcuda.so. */
    if (in_wsl && version_part(plan->cudnn, 0) <= 8)
        strlist_add(&settings, "LD_LIBRARY_PATH=" WSL_LIB);
    if (needs_conda(recipe)) {
        strlist_add(&settings, str_format("LD_LIBRARY_PATH=%s/lib", environment->root));
        return settings;
    }
    const char *nvidia = path_join(environment_site(environment), "nvidia");
    StrList folders =
        STRLIST("cuda_runtime", "cublas", "cufft", "curand", "cusolver", "cusparse", "cudnn");
    if (version_part(plan->cuda, 0) >= 12)
        strlist_extend(&folders, STRLIST("nvjitlink", "cuda_nvrtc", "cuda_cupti", "nccl"));
    FOR_EACH (const char *, folder, folders)
        strlist_add(&settings, str_format("LD_LIBRARY_PATH=%s/%s/lib", nvidia, *folder));
    strlist_extend(&settings,
                   STRLIST(str_format("PATH=%s/cuda_nvcc/bin", nvidia),
                           str_format("XLA_FLAGS=--xla_gpu_cuda_data_dir=%s/cuda_nvcc", nvidia)));
    return settings;
}
