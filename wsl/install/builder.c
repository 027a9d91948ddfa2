#include "wsl/install/builder.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/os/files.h"
#include "wsl/os/home.h"
#include "wsl/os/linux.h"
#include "wsl/os/tools.h"
#include "wsl/packages/step.h"
#include "wsl/python/environment.h"

static Error no_conda(const char *reason)
{
    return str_format(TR("%s Install Miniforge, which needs no root, from "
                         "https://conda-forge.org/download/ and run this again."),
                      reason);
}

Error builder_plan_filling(const PythonFacts *python, const Recipe *recipe, Steps *steps)
{
    PackageTarget target = package_target_of(python);
    CommandList commands = {0};
    if (recipe_needs_conda(recipe)) {
        if (python->environment.kind != ENV_CONDA || !(target.conda = find_conda_program()))
            return str_format(TR("Only conda has the CUDA libraries of this release, and %s is not "
                                 "conda's. Name a new folder with --env."),
                              target.root);
        *LIST_ADD(commands) =
            conda_command(&target, "install", recipe->conda_packages, recipe->conda_channels);
    }
    if (target.uv && str_empty(python->uv))
        return str_format(TR("uv made %s, which has no pip, and uv is not on PATH."), target.root);
    if (str_empty(python->python))
        return str_format(TR("%s has no Python."), target.root);
    CommandList of_pip = pip_commands(&target, recipe);
    FOR_EACH (const StrList, argv, of_pip)
        *LIST_ADD(commands) = *argv;
    return packages_add_step(target.root, commands, steps);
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

static void use_uv(const Blueprint *blueprint, const char *uv, PackageTarget *target, Build *build)
{
    target->uv = uv;
    build->work.making = uv_venv_command(target, blueprint->python, true);
    build->kind = ENV_UV;
}

/* With no tool that gives this Python: uv from pip, and before that Python itself from apt. */
static Error plan_without_tools(const Blueprint *blueprint, PackageTarget *target, Build *build)
{
    const char *python = python_for_venvs("3");
    const char *own = path_join(user_home(), OWN_UV);
    if (!python && !find_tool("apt-get"))
        return no_conda(TR("There is neither uv, conda nor a Python that can make a venv."));
    if (!python) {
        build->lacking_packages = STRLIST("python3", "python3-venv");
        return NULL;
    }
    PackageTarget of_uv = {.python = path_join(own, "bin/python"), .sources = target->sources};
    Recipe uv = recipe_of_requirements(STRLIST("uv"));
    *LIST_ADD(build->work.earlier) = STRLIST(python, "-m", "venv", own);
    *LIST_ADD(build->work.earlier) = pip_commands(&of_uv, &uv).items[0];
    use_uv(blueprint, path_join(own, "bin/uv"), target, build);
    return NULL;
}

Error builder_plan_new(const Blueprint *blueprint, Build *build)
{
    const Recipe *recipe = &blueprint->recipe;
    bool only_conda_serves = recipe_needs_conda(recipe);
    bool uv_serves =
        !only_conda_serves && version_compare(blueprint->python, LIKELY_OLDEST_PYTHON_OF_UV) >= 0;
    const char *python = only_conda_serves ? NULL : python_for_venvs(blueprint->python);
    PackageTarget target = {.root = blueprint->root,
                            .python = path_join(blueprint->root, "bin/python"),
                            .sources = source_of_packages(blueprint->source)};
    Error error = NULL;
    if (uv_serves && find_tool("uv") && !(python && blueprint->prefers_venv)) {
        use_uv(blueprint, find_tool("uv"), &target, build);
    } else if (python) {
        build->work.making = STRLIST(python, "-m", "venv", blueprint->root);
        build->kind = ENV_VENV;
    } else if ((target.conda = find_conda_program())) {
        StrList packages = STRLIST(str_format("python=%s", blueprint->python), "pip");
        if (only_conda_serves)
            strlist_extend(&packages, recipe->conda_packages);
        build->work.making = conda_command(&target, "create", packages, recipe->conda_channels);
        build->work.is_of_conda = true;
        build->kind = ENV_CONDA;
    } else if (uv_serves) {
        error = plan_without_tools(blueprint, &target, build);
    } else {
        error =
            no_conda(TR("Only conda has the Python or the CUDA libraries of so old a release."));
    }
    build->work.filling = pip_commands(&target, recipe);
    return error;
}

Step builder_step(const Blueprint *blueprint, const Build *build, StrList settings)
{
    EnvironmentWork work = build->work;
    work.settings = settings;
    Step step = environment_step(blueprint->root, blueprint->python, work);
    if (work.earlier.count > 0)
        step.lasting = TR("uv in ~/" OWN_UV ", and the Python that it downloads.");
    return step;
}

StrList builder_settings(const Environment *environment, const VersionPlan *plan,
                         const Recipe *recipe, bool in_wsl)
{
    StrList settings = {0};
    if (!plan_choice_needing_library_path(plan))
        return settings;
    if (in_wsl && version_is_between(plan->cudnn, NULL, CUDNN_MAJOR_WITH_BARE_LIBCUDA))
        strlist_add(&settings, "LD_LIBRARY_PATH=" WSL_LIB);
    if (recipe_needs_conda(recipe)) {
        strlist_add(&settings, str_format("LD_LIBRARY_PATH=%s/lib", environment->root));
        return settings;
    }
    const char *nvidia = path_join(environment_site(environment), "nvidia");
    const CudaWheels *wheels = cuda_wheels_of(plan->cuda);
    if (!wheels)
        return settings;
    FOR_EACH (const char *const, folder, wheels->library_folders)
        strlist_add(&settings, str_format("LD_LIBRARY_PATH=%s/%s/lib", nvidia, *folder));
    strlist_extend(&settings, STRLIST(str_format("PATH=%s/%s/bin", nvidia, wheels->nvcc_folder),
                                      str_format("XLA_FLAGS=--xla_gpu_cuda_data_dir=%s/%s", nvidia,
                                                 wheels->nvcc_folder)));
    return settings;
}
