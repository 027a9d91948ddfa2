/* Plans `install torch tensorflow jax`. */
#include "install/install.h"

#include "base/version.h"
#include "change/commands.h"
#include "change/setup.h"
#include "install/builder.h"
#include "os/console.h"
#include "os/files.h"
#include "os/linux.h"
#include "probe/probes.h"
#include "python/environment.h"
#include "tree/record.h"

typedef struct {
    InstallRequest *request;
    VersionPlan plan;
    Blueprint blueprint;
    Build build;
} Job;

static StrList settings_for(const Job *job, const Environment *environment)
{
    return builder_settings(environment, &job->plan, &job->blueprint.recipe,
                            job->request->givens.system == TARGET_WSL);
}

static Error plan_new(Job *job, Steps *steps, Steps *first)
{
    const char *root = job->blueprint.root;
    Error error = builder_plan_new(&job->blueprint, &job->build);
    if (job->build.lacking_packages.count > 0 && job->request->source.is_offline)
        return str_format(TR("There is no tool that can make a Python environment, and apt needs a "
                             "network to get one. Install %s, or leave out --offline."),
                          str_join(job->build.lacking_packages, " "));
    if (job->build.lacking_packages.count > 0) {
        print_folded(
            0, TR("There is no tool that can make a Python environment, so this comes first."));
        add_apt_install(job->build.lacking_packages, first);
    }
    if (error || first->count > 0)
        return error;
    Environment future = {
        .root = root, .kind = job->build.kind, .python_version = job->plan.python};
    *LIST_ADD(*steps) = builder_step(&job->blueprint, &job->build, settings_for(job, &future));
    return NULL;
}

static Error plan_existing(Job *job, Steps *steps)
{
    PythonFacts *python = mem_copy(&job->request->distro->python, sizeof *python);
    python->sources = source_of_packages(&job->request->source);
    for (int id = 0; id < FRAMEWORK_COUNT; id++)
        if (job->plan.frameworks[id].build && python_framework(python, id)->from_conda &&
            !plan_has_build(python, &job->plan, id))
            return str_format(TR("conda installed %s in %s, and pip must not replace it. Name a "
                                 "new folder with --env."),
                              framework_titles[id], python->environment.root);
    Recipe recipe = plan_recipe_for(python, &job->plan, &job->request->givens);
    Error error = plan_is_carried_out(python, &job->plan)
                      ? NULL
                      : builder_plan_filling(python, &recipe, steps);
    StrList settings =
        python->tensorflow.from_conda ? (StrList){0} : settings_for(job, &python->environment);
    return error || settings.count == 0
               ? error
               : setup_for_environment(steps, &python->environment, settings);
}

/* conda's base environment is the tool's own, and no place for a framework. */
static bool is_fit_to_fill(const Environment *environment)
{
    return environment_takes_setup(environment) &&
           !folder_exists(path_join(environment->root, "condabin"));
}

static Refusal solve(Job *job, const Environment *existing)
{
    InstallRequest *request = job->request;
    Wishes *wishes = &request->wishes;
    if (existing && !str_empty(request->givens.python) &&
        !str_eq(request->givens.python, existing->python_version))
        return (Refusal){EXIT_REFUSED,
                         str_format(TR("%s has Python %s. For %s, name a new folder with --env."),
                                    existing->root, existing->python_version,
                                    request->givens.python)};
    if (existing)
        request->givens.python = existing->python_version;
    Error error = plan_solve(wishes, &request->givens, &job->plan);
    if (error)
        return (Refusal){
            EXIT_CHECK_FAILED,
            existing
                ? str_format(TR("%s That is for the Python of %s; --env can name a new folder."),
                             error, existing->root)
                : error};
    job->blueprint = (Blueprint){.python = job->plan.python,
                                 .recipe = plan_recipe(&job->plan, &request->givens),
                                 .source = &request->source};
    const Choice *tensorflow = &job->plan.frameworks[TENSORFLOW];
    if (tensorflow->from_source ||
        (tensorflow->build &&
         version_compare(tensorflow->version, FIRST_TENSORFLOW_WITH_WHEELS) < 0 &&
         job->blueprint.recipe.conda_packages.count == 0))
        return (Refusal){EXIT_CHECK_FAILED,
                         str_format(TR("TensorFlow %s cannot be installed from ready packages on "
                                       "this machine. wslcuda plan tensorflow=%s shows the way."),
                                    tensorflow->version, tensorflow->version)};
    return (Refusal){0};
}

static const char *default_folder(const VersionPlan *plan)
{
    StrList names = {0};
    for (int id = 0; id < FRAMEWORK_COUNT; id++)
        if (plan->frameworks[id].build)
            strlist_add(&names, framework_modules[id]);
    return str_format("%s/venvs/%s", user_home(), str_join(names, "-"));
}

static void announce(const Job *job)
{
    StrList titles = {0};
    for (int id = 0; id < FRAMEWORK_COUNT; id++) {
        if (!job->plan.frameworks[id].build)
            continue;
        strlist_add(&titles,
                    str_format("%s %s", framework_titles[id], job->plan.frameworks[id].version));
    }
    const Givens *givens = &job->request->givens;
    const char *format = TR("%s, for CUDA %s and Python %s, suits this driver and GPU.");
    if (job->plan.may_fail)
        format = TR("%s, for CUDA %s and Python %s.");
    else if (givens->oldest_sm == 0 || str_empty(givens->driver_cuda))
        format = TR("%s, for CUDA %s and Python %s. The driver and the GPU could not be asked, so "
                    "it may not suit them.");
    print_folded(0, str_format(format, str_join(titles, ", "), job->plan.cuda, job->plan.python));
    FOR_EACH (const char *, caveat, job->plan.caveats)
        print_folded(0, *caveat);
}

Refusal install_frameworks(InstallRequest *request, Steps *steps, EnvironmentOutcome *outcome)
{
    Job *job = mem_alloc(sizeof *job);
    job->request = request;
    const Environment *found = &request->distro->python.environment;
    bool is_named = request->environment && file_is_same(request->environment, found->root);
    const Environment *existing = is_named ? found : NULL;
    if (existing && (!environment_takes_setup(existing) || str_empty(existing->python_version)))
        return (Refusal){EXIT_REFUSED, str_format(TR("%s is no venv, uv or conda environment with "
                                                     "a Python. Name a new folder with --env."),
                                                  existing->root)};
    if (!request->environment && is_fit_to_fill(found) && !str_empty(found->python_version))
        existing = found;
    Refusal refusal = solve(job, existing);
    if (refusal.error)
        return refusal;
    outcome->plan = job->plan;
    outcome->root = job->blueprint.root =
        existing ? existing->root : str_or(request->environment, default_folder(&job->plan));
    /* An undo has left it standing for the packages that the user had added. */
    outcome->is_there =
        !existing && folder_is_vacated(outcome->root) && environment_at(outcome->root).root;
    if (outcome->is_there)
        return (Refusal){0};
    announce(job);
    if (!existing && !environment_may_go(outcome->root))
        return (Refusal){
            EXIT_REFUSED,
            str_format(
                environment_at(outcome->root).root
                    ? TR("%s exists already. To install into it, name it with --env.")
                    : TR("%s is not empty, and is no Python environment. Name another with --env."),
                outcome->root)};
    if (needs_root(path_join(outcome->root, "bin")))
        return (Refusal){EXIT_REFUSED,
                         str_format(TR("You cannot write to %s. Name another folder with --env."),
                                    outcome->root)};
    return (Refusal){EXIT_INCOMPLETE,
                     existing ? plan_existing(job, steps) : plan_new(job, steps, &outcome->first)};
}
