#include "shared/install/builder.h"

#include "shared/base/version.h"
#include "shared/install/own_tools.h"
#include "shared/install/target.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/packages/step.h"
#include "shared/python/environment.h"
#include "shared/side.h"
#include "shared/tools/tools.h"

const char *pip_version_in(const char *folder)
{
    const char *name = strlist_find_start(folder_names(folder), "pip-");
    return name && version_is_valid(str_after(name, "pip-")) ? str_after(name, "pip-") : NULL;
}

static bool has_old_pip(const char *folder)
{
    const char *version = pip_version_in(folder);
    return version && version_compare(version, OLDEST_PIP_FOR_TORCH_INDEX) < 0;
}

static bool newer_pip_would_help(const PackageTarget *target, const char *python,
                                 const Recipe *recipe)
{
    bool uses_an_index = false;
    FOR_EACH (const PipInstall, install, recipe->pip_installs)
        uses_an_index |= install->index || install->extra_indexes.count > 0;
    return uses_an_index && !target->uv && !target->sources.is_offline &&
           version_compare(python, OLDEST_PYTHON_OF_THAT_PIP) >= 0;
}

bool environment_is_fit_to_fill(const Environment *environment)
{
    return environment_takes_settings(environment) && !str_empty(environment->python_version) &&
           !folder_exists(path_join(environment->root, "condabin"));
}

Error builder_plan_filling(const PythonFacts *python, const Recipe *recipe, Steps *steps)
{
    PackageTarget target = package_target_of(python);
    CommandList commands = {0};
    if (recipe_needs_conda(recipe)) {
        if (python->environment.kind != ENV_CONDA)
            return str_format(TR("Only conda has the CUDA libraries of this release, and %s is not "
                                 "conda's. Name a new folder with --env."),
                              target.root);
        if (!(target.conda = find_conda_program()))
            return str_format(
                TR("Only conda can give %s the CUDA libraries of this release, and conda was not "
                   "found. Run this in a terminal that has it, or name a new folder with --env."),
                target.root);
        *LIST_ADD(commands) =
            conda_command(&target, "install", recipe->conda_packages, recipe->conda_channels);
    }
    if (target.uv && str_empty(python->uv))
        return str_format(TR("uv made %s, which has no pip, and uv is not on PATH."), target.root);
    if (str_empty(python->python))
        return str_format(TR("%s has no Python."), target.root);
    if (python->environment.kind == ENV_VENV &&
        newer_pip_would_help(&target, python->environment.python_version, recipe) &&
        has_old_pip(environment_site(&python->environment)))
        *LIST_ADD(commands) = pip_upgrade_command(&target);
    CommandList of_pip = pip_commands(&target, recipe);
    FOR_EACH (const StrList, argv, of_pip)
        *LIST_ADD(commands) = *argv;
    return packages_add_step(target.root, commands, steps);
}

static void use_uv(const Blueprint *blueprint, const char *uv, Build *build)
{
    build->target.uv = uv;
    build->work.making = uv_venv_command(&build->target, blueprint->python, true);
    build->kind = ENV_UV;
}

static void use_venv(const Blueprint *blueprint, const char *python, Build *build)
{
    build->work.making = STRLIST(python, "-m", "venv", blueprint->root);
    build->kind = ENV_VENV;
    if (has_old_pip(pip_wheel_folder(python)) &&
        newer_pip_would_help(&build->target, blueprint->python, &blueprint->recipe))
        *LIST_ADD(build->work.readying) = pip_upgrade_command(&build->target);
}

static void use_conda(const Blueprint *blueprint, Build *build)
{
    const Recipe *recipe = &blueprint->recipe;
    StrList packages = STRLIST(str_format("python=%s", blueprint->python), "pip");
    if (recipe_needs_conda(recipe))
        strlist_extend(&packages, recipe->conda_packages);
    build->work.making = conda_command(&build->target, "create", packages, recipe->conda_channels);
    build->work.is_of_conda = true;
    build->target.python = python_of_new(blueprint->root, true);
    build->kind = ENV_CONDA;
}

/* A venv needs no conda to be activated. Its Python lies inside, so the two come and go together.
 */
static void use_inner_python(const Blueprint *blueprint, Build *build)
{
    PackageTarget inner = build->target;
    inner.root = path_join(blueprint->root, INNER_PYTHON);
    build->work.making = conda_command(
        &inner, "create", STRLIST(str_format("python=%s", blueprint->python)), (StrList){0});
    *LIST_ADD(build->work.readying) =
        STRLIST(python_of_new(inner.root, true), "-m", "venv", blueprint->root);
    build->kind = ENV_VENV;
    if (newer_pip_would_help(&build->target, blueprint->python, &blueprint->recipe))
        *LIST_ADD(build->work.readying) = pip_upgrade_command(&build->target);
}

const char *conda_prefix_of(const Environment *environment)
{
    return side_is_windows && environment->kind != ENV_CONDA
               ? path_join(environment->root, INNER_CUDA)
               : environment->root;
}

static StrList inner_cuda_command(const char *root, const char *verb, const Recipe *recipe,
                                  const Source *source, Steps *first)
{
    PackageTarget inner = {.root = path_join(root, INNER_CUDA),
                           .conda = need_conda(source, first),
                           .sources = source_of_packages(source)};
    return conda_command(&inner, verb, recipe->conda_packages, recipe->conda_channels);
}

Error builder_plan_inner_cuda(const Environment *environment, const Source *source, Recipe *recipe,
                              Steps *steps)
{
    const char *folder = conda_prefix_of(environment);
    if (!recipe_needs_conda(recipe) || str_eq(folder, environment->root))
        return NULL;
    if (source->is_offline && !find_conda_program())
        return TR("Only conda has the CUDA libraries of this release, and getting conda needs a "
                  "network. Leave out --offline.");
    bool is_new = environment_may_go(folder);
    if (!is_new && environment_at(folder).kind != ENV_CONDA)
        return error_refused(str_format(TR("%s is not empty."), folder));
    StrList command =
        inner_cuda_command(environment->root, is_new ? "create" : "install", recipe, source, steps);
    const char *key = recipe->conda_packages.items[0];
    recipe->conda_packages = (StrList){0};
    if (!is_new)
        return packages_add_step(folder, (CommandList){mem_copy(&command, sizeof command), 1},
                                 steps);
    Step step = environment_step(
        folder, environment->python_version,
        (EnvironmentWork){.is_of_conda = true, .waits_its_turn = true, .making = command});
    step.keys = STRLIST(key);
    step.description = STRLIST(TR("CUDA's libraries, for this environment alone."));
    *LIST_ADD(*steps) = step;
    return NULL;
}

Error builder_plan_new(const Blueprint *blueprint, Build *build)
{
    bool needs_conda = recipe_needs_conda(&blueprint->recipe);
    bool only_conda_serves = needs_conda && !side_is_windows;
    const char *python = only_conda_serves ? NULL : python_for_venvs(blueprint->python);
    const char *uv = find_tool("uv");
    if (only_conda_serves || version_compare(blueprint->python, LIKELY_OLDEST_PYTHON_OF_UV) < 0)
        uv = NULL;
    build->target = (PackageTarget){.root = blueprint->root,
                                    .python = python_of_new(blueprint->root, false),
                                    .sources = source_of_packages(blueprint->source)};
    /* The Pythons that uv downloads obey none of wslcuda's mirrors, so only the user's uv does. */
    if (uv && (python ? !blueprint->prefers_venv : !is_own_tool(uv))) {
        use_uv(blueprint, uv, build);
    } else if (python) {
        use_venv(blueprint, python, build);
    } else {
        build->target.conda = need_conda(blueprint->source, &build->first);
        if (only_conda_serves || !(blueprint->prefers_venv || is_own_tool(build->target.conda))) {
            use_conda(blueprint, build);
        } else {
            build->target.uv = uv;
            use_inner_python(blueprint, build);
        }
    }
    if (needs_conda && build->kind != ENV_CONDA)
        *LIST_ADD(build->work.readying) = inner_cuda_command(
            blueprint->root, "create", &blueprint->recipe, blueprint->source, &build->first);
    build->work.waits_its_turn = build->first.count > 0;
    build->work.filling = pip_commands(&build->target, &blueprint->recipe);
    if (build->first.count > 0 && blueprint->source->is_offline)
        return str_format(TR("There is no tool that can make an environment of Python %s, and "
                             "getting one needs a network. Leave out --offline."),
                          blueprint->python);
    return NULL;
}

Step builder_step(const Blueprint *blueprint, const Build *build, StrList settings)
{
    EnvironmentWork work = build->work;
    work.settings = settings;
    return environment_step(blueprint->root, blueprint->python, work);
}

void builder_add_steps(const Blueprint *blueprint, const Build *build, StrList settings,
                       Steps *steps)
{
    FOR_EACH (const Step, step, build->first)
        *LIST_ADD(*steps) = *step;
    *LIST_ADD(*steps) = builder_step(blueprint, build, settings);
}

const char *usual_folder_for(const char *name)
{
    return path_join(path_join(user_home(), "venvs"), name);
}

Error refusal_of_unready(const Choice *choice)
{
    return error_check_failed(str_format(TR("%s %s cannot be installed from ready packages on this "
                                            "machine. wslcuda plan %s=%s shows the way."),
                                         choice->descriptor->title, choice->version,
                                         choice->descriptor->name,
                                         str_format("%s%s", choice->version, target_option())));
}
