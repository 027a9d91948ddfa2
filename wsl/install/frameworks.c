/* Plans `install` for frameworks. */
#include "wsl/install/install.h"

#include "shared/base/version.h"
#include "shared/os/files.h"
#include "wsl/change/shell_settings.h"
#include "wsl/install/builder.h"
#include "wsl/os/home.h"
#include "wsl/os/linux.h"
#include "wsl/python/environment.h"
#include "wsl/tree/record.h"

typedef struct {
    InstallRequest *request;
    VersionPlan plan;
    Blueprint blueprint;
    Build build;
} FrameworksInstall;

static StrList settings_for(const FrameworksInstall *install, const Environment *environment)
{
    return builder_settings(environment, &install->plan, &install->blueprint.recipe,
                            install->request->constraints.system == TARGET_WSL);
}

static Error plan_new(FrameworksInstall *install, Steps *steps)
{
    const char *root = install->blueprint.root;
    Error error = builder_plan_new(&install->blueprint, &install->build);
    if (error)
        return error;
    Environment future = {
        .root = root, .kind = install->build.kind, .python_version = install->plan.python};
    builder_add_steps(&install->blueprint, &install->build, settings_for(install, &future), steps);
    return NULL;
}

static Error plan_existing(FrameworksInstall *install, Steps *steps)
{
    PythonFacts *python = mem_copy(&install->request->distro->python, sizeof *python);
    python->sources = source_of_packages(&install->request->source);
    FOR_EACH (const Choice, choice, install->plan.frameworks)
        if (python_framework(python, choice->descriptor)->from_conda &&
            !choice_is_installed(python, choice))
            return str_format(TR("conda installed %s in %s, and pip must not replace it. Name a "
                                 "new folder with --env."),
                              choice->descriptor->title, python->environment.root);
    Recipe recipe = plan_recipe_for(python, &install->plan, &install->request->constraints);
    Error error = plan_is_carried_out(python, &install->plan)
                      ? NULL
                      : builder_plan_filling(python, &recipe, steps);
    const Choice *needy = plan_choice_needing_library_path(&install->plan);
    StrList settings = {0};
    if (needy && !python_framework(python, needy->descriptor)->from_conda)
        settings = settings_for(install, &python->environment);
    return error || settings.count == 0
               ? error
               : shell_settings_for_environment(steps, &python->environment, settings);
}

/* conda's base environment is the tool's own, and no place for a framework. */
static bool is_fit_to_fill(const Environment *environment)
{
    return environment_takes_shell_settings(environment) &&
           !folder_exists(path_join(environment->root, "condabin"));
}

static Error solve(FrameworksInstall *install, const Environment *existing)
{
    InstallRequest *request = install->request;
    Wishes *wishes = &request->wishes;
    if (existing && !str_empty(request->constraints.python) &&
        !str_eq(request->constraints.python, existing->python_version))
        return error_refused(
            str_format(TR("%s has Python %s. For %s, name a new folder with --env."),
                       existing->root, existing->python_version, request->constraints.python));
    if (existing)
        request->constraints.python = existing->python_version;
    Error error = plan_solve(wishes, &request->constraints, &install->plan);
    if (error && existing)
        return error_reworded(
            error, str_format(TR("%s That is for the Python of %s; --env can name a new folder."),
                              error, existing->root));
    if (error)
        return error;
    install->blueprint = (Blueprint){.python = install->plan.python,
                                     .recipe = plan_recipe(&install->plan, &request->constraints),
                                     .source = &request->source};
    const Choice *unready = plan_choice_from_source(&install->plan);
    if (!unready && install->blueprint.recipe.conda_packages.count == 0)
        unready = plan_choice_without_libraries(&install->plan);
    if (unready)
        return error_check_failed(
            str_format(TR("%s %s cannot be installed from ready packages on this "
                          "machine. wslcuda plan %s=%s shows the way."),
                       unready->descriptor->title, unready->version, unready->descriptor->name,
                       unready->version));
    return NULL;
}

static const char *default_folder(const VersionPlan *plan)
{
    StrList names = {0};
    FOR_EACH (const Choice, choice, plan->frameworks)
        strlist_add(&names, choice->descriptor->name);
    return str_format("%s/venvs/%s", user_home(), str_join(names, "-"));
}

static void announce(const FrameworksInstall *install)
{
    StrList titles = {0};
    FOR_EACH (const Choice, choice, install->plan.frameworks)
        strlist_add(&titles, str_format("%s %s", choice->descriptor->title, choice->version));
    const Constraints *constraints = &install->request->constraints;
    const char *format = TR("%s, for CUDA %s and Python %s, suits this driver and GPU.");
    if (install->plan.may_fail)
        format = TR("%s, for CUDA %s and Python %s.");
    else if (constraints->oldest_sm == 0 || str_empty(constraints->driver_cuda))
        format = TR("%s, for CUDA %s and Python %s. The driver and the GPU could not be asked, so "
                    "it may not suit them.");
    strlist_add(&install->request->notes, str_format(format, str_join(titles, ", "),
                                                     install->plan.cuda, install->plan.python));
    FOR_EACH (const char *, caveat, install->plan.caveats)
        strlist_add(&install->request->notes, *caveat);
}

Error install_frameworks(InstallRequest *request, Steps *steps, EnvironmentOutcome *outcome)
{
    FrameworksInstall *install = mem_alloc(sizeof *install);
    install->request = request;
    const Environment *found = &request->distro->python.environment;
    bool is_named = request->environment && file_is_same(request->environment, found->root);
    const Environment *existing = is_named ? found : NULL;
    if (existing &&
        (!environment_takes_shell_settings(existing) || str_empty(existing->python_version)))
        return error_refused(str_format(TR("%s is no venv, uv or conda environment with "
                                           "a Python. Name a new folder with --env."),
                                        existing->root));
    if (!request->environment && is_fit_to_fill(found) && !str_empty(found->python_version))
        existing = found;
    Error error = solve(install, existing);
    if (error)
        return error;
    outcome->plan = install->plan;
    outcome->root = install->blueprint.root =
        existing ? existing->root : str_or(request->environment, default_folder(&install->plan));
    /* An undo has left it standing for the packages that the user had added. */
    outcome->is_there =
        !existing && folder_is_vacated(outcome->root) && environment_at(outcome->root).root;
    if (outcome->is_there)
        return NULL;
    announce(install);
    if (!existing && !environment_may_go(outcome->root))
        return error_refused(str_format(
            environment_at(outcome->root).root
                ? TR("%s exists already. To install into it, name it with --env.")
                : TR("%s is not empty, and is no Python environment. Name another with --env."),
            outcome->root));
    if (needs_root(path_join(outcome->root, "bin")))
        return error_refused(str_format(
            TR("You cannot write to %s. Name another folder with --env."), outcome->root));
    return existing ? plan_existing(install, steps) : plan_new(install, steps);
}
