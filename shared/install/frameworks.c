/* Plans `install` for frameworks and the other GPU packages. */
#include "shared/install/install.h"

#include "shared/base/version.h"
#include "shared/checks/checks.h"
#include "shared/checks/software/package_advice.h"
#include "shared/install/builder.h"
#include "shared/install/compiling.h"
#include "shared/install/index_listing.h"
#include "shared/install/lost_libraries.h"
#include "shared/install/target.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/packages/own_side.h"
#include "shared/python/environment.h"
#include "shared/tools/tools.h"
#include "shared/tree/record.h"

typedef struct {
    InstallRequest *request;
    EnvironmentOutcome *outcome;
    Blueprint blueprint;
    Build build;
} FrameworksInstall;

static void choose_settings(const FrameworksInstall *install, const Environment *environment)
{
    install->outcome->settings =
        plan_settings(&install->outcome->plan, &install->request->constraints,
                      conda_prefix_of(environment), environment_site(environment));
}

static Error plan_new(FrameworksInstall *install, Steps *steps)
{
    const char *root = install->blueprint.root;
    Error error = builder_plan_new(&install->blueprint, &install->build);
    if (error)
        return error;
    install->build.work.waits_its_turn |= steps->count > 0;
    choose_settings(install, &(Environment){.root = root,
                                            .kind = install->build.kind,
                                            .python_version = install->blueprint.python});
    builder_add_steps(&install->blueprint, &install->build, install->outcome->settings, steps);
    return NULL;
}

/* Returns the title of one that conda has installed and the plan would replace, or NULL. */
static const char *replaced_of_conda(const PythonFacts *python, const VersionPlan *plan)
{
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (python_framework(python, choice->descriptor)->from_conda &&
            !choice_is_installed(python, choice))
            return choice->descriptor->title;
    FOR_EACH (const PackageChoice, choice, plan->packages) {
        const Package *package = package_installed(python, choice->known);
        if (package && package->from_conda && !choice->is_kept)
            return choice->known->title;
    }
    return NULL;
}

/* It is many times as fast, but is not told of a pip.conf in the environment. Returns NULL then. */
static const char *uv_in_place_of_pip(const Environment *environment)
{
    if ((environment->kind != ENV_VENV && environment->kind != ENV_UV) ||
        version_compare(environment->python_version, LIKELY_OLDEST_PYTHON_OF_UV) < 0 ||
        first_existing(environment->root, STRLIST("pip.conf", "pip.ini")))
        return NULL;
    return find_tool("uv");
}

/* What works already may have its DLLs from elsewhere. */
static void drop_absent_folders(StrList *settings)
{
    StrList kept = {0};
    FOR_EACH (const char *, setting, *settings)
        if (!str_starts(*setting, "PATH=") || folder_exists(str_behind(*setting, "=")))
            strlist_add(&kept, *setting);
    *settings = kept;
}

static Error plan_existing(FrameworksInstall *install, Steps *steps)
{
    const VersionPlan *plan = &install->outcome->plan;
    PythonFacts *python = mem_copy(&install->request->distro->python, sizeof *python);
    python->sources = source_of_packages(&install->request->source);
    python->uv = str_or(python->uv, uv_in_place_of_pip(&python->environment));
    if (replaced_of_conda(python, plan))
        return str_format(TR("conda installed %s in %s, and pip must not replace it. Name a "
                             "new folder with --env."),
                          replaced_of_conda(python, plan), python->environment.root);
    Recipe recipe = plan_recipe_for(python, plan, &install->request->constraints);
    bool is_filled = plan_is_carried_out(python, plan);
    if (!is_filled)
        recipe_regain_lost_libraries(&recipe, python, plan);
    Error error = is_filled ? NULL
                            : builder_plan_inner_cuda(&python->environment,
                                                      &install->request->source, &recipe, steps);
    if (!is_filled && !error)
        error = builder_plan_filling(python, &recipe, steps);
    choose_settings(install, &python->environment);
    if (is_filled && side_is_windows)
        drop_absent_folders(&install->outcome->settings);
    return error || install->outcome->settings.count == 0
               ? error
               : side_plan_environment_settings(steps, &python->environment,
                                                install->outcome->settings);
}

static StrList broken_packages(const Facts *facts)
{
    StrList broken = {0};
    Findings findings = checks_run(facts);
    FOR_EACH (const Finding, finding, findings)
        if (str_eq(finding->id, "python.packages"))
            strlist_extend(&broken, packages_rated_failing(finding));
    return broken;
}

static Error solve(FrameworksInstall *install, const Environment *existing)
{
    InstallRequest *request = install->request;
    Constraints *constraints = &request->constraints;
    VersionPlan *plan = &install->outcome->plan;
    if (existing && !str_empty(constraints->python) &&
        !str_eq(constraints->python, existing->python_version))
        return error_refused(
            str_format(TR("%s has Python %s. For %s, name a new folder with --env."),
                       existing->root, existing->python_version, constraints->python));
    constraints->home = user_home();
    /* The wheels at hand may be those of the named packages alone. */
    request->wishes.takes_what_is_brought &= !request->source.is_offline;
    if (existing) {
        constraints->python = existing->python_version;
        constraints->installed = &request->distro->python;
        constraints->broken = broken_packages(request->facts);
    }
    Error error = ask_index_if_needed(request);
    if (error)
        return error;
    error = plan_solve(&request->wishes, constraints, plan);
    if (error && existing)
        return error_reworded(
            error,
            str_format(TR("%s That is for %s, with its Python and packages; --env can name a "
                          "new folder."),
                       error, existing->root));
    if (error)
        return error;
    install->blueprint = (Blueprint){.python = plan->python,
                                     .recipe = plan_recipe(plan, constraints),
                                     .source = &request->source};
    const Choice *unready = plan_choice_from_source(plan);
    if (!unready)
        unready = plan_choice_needing_toolkit(plan, constraints);
    if (unready && !unready->is_kept)
        return refusal_of_unready(unready);
    return NULL;
}

static const char *default_folder(const Wishes *wishes, const VersionPlan *plan)
{
    return usual_folder_for(plan_name(wishes, plan, false));
}

static void announce(InstallRequest *request, const VersionPlan *plan)
{
    const Constraints *constraints = &request->constraints;
    StrList titles = plan_item_titles(plan);
    const char *format = TR("For this driver and GPU: %s, with CUDA %s and Python %s.");
    if (plan->may_fail)
        format = TR("%s, for CUDA %s and Python %s.");
    else if (constraints->oldest_sm == 0 || str_empty(constraints->driver_cuda))
        format = TR("%s, for CUDA %s and Python %s. The driver and the GPU could not be asked, so "
                    "it may not suit them.");
    strlist_add(&request->notes,
                str_format(format, str_join(titles, ", "), plan->cuda, plan->python));
    if (plan_package_to_compile(plan))
        strlist_add(&request->notes,
                    compilation_note(plan, plan_package_to_compile(plan), constraints));
    strlist_extend(&request->notes, plan->caveats);
}

Error install_frameworks(InstallRequest *request, Steps *steps, EnvironmentOutcome *outcome)
{
    FrameworksInstall *install = mem_alloc(sizeof *install);
    install->request = request;
    install->outcome = outcome;
    const Environment *found = &request->distro->python.environment;
    bool is_named = request->environment && file_is_same(request->environment, found->root);
    const Environment *existing = is_named ? found : NULL;
    if (existing && (!environment_takes_settings(existing) || str_empty(existing->python_version)))
        return error_refused(str_format(TR("%s is no venv, uv or conda environment with "
                                           "a Python. Name a new folder with --env."),
                                        existing->root));
    if (!request->environment && environment_is_fit_to_fill(found))
        existing = found;
    Error error = solve(install, existing);
    if (error)
        return error;
    outcome->root = install->blueprint.root =
        existing ? existing->root
                 : str_or(request->environment, default_folder(&request->wishes, &outcome->plan));
    /* An undo has left it standing for the packages that the user had added. */
    outcome->is_there =
        !existing && folder_is_vacated(outcome->root) && environment_at(outcome->root).root;
    if (outcome->is_there)
        return NULL;
    announce(request, &outcome->plan);
    if (!existing && !environment_may_go(outcome->root))
        return error_refused(str_format(
            environment_at(outcome->root).root
                ? TR("%s exists already. To install into it, name it with --env.")
                : TR("%s is not empty, and is no Python environment. Name another with --env."),
            outcome->root));
    if (os_needs_root(path_join(outcome->root, "bin")))
        return error_refused(str_format(
            TR("You cannot write to %s. Name another folder with --env."), outcome->root));
    if ((error = plan_compilers(request, existing, &outcome->plan, steps)))
        return error;
    return existing ? plan_existing(install, steps) : plan_new(install, steps);
}
