/* An environment.yml. micromamba serves whichever conda the user has, since only it takes further
 * packages beside the file, and never stops for Anaconda's terms. */
#include "shared/projects/pip_resolver.h"

#include "shared/install/own_tools.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/packages/environment.h"
#include "shared/projects/ask.h"
#include "shared/projects/pythons.h"
#include "shared/tools/tools.h"
#include "wsl/os/linux.h"
#include "wsl/projects/managers.h"

typedef struct {
    Project *project;
    PackageTarget target;
    const char *file; /* Without its part for pip. */
    StrList specs;
    Resolution resolution;
    PipResolver pip; /* Its words are that part. */
} CondaInstall;

/* `conda activate NAME` finds an environment only below conda's own folder. */
static const char *folder_of_environments(const char *micromamba_default)
{
    const char *conda = str_or(find_conda_program(), "");
    const char *base = path_parent(path_parent(str_or(os_real_path(conda), "")));
    if (folder_exists(path_join(base, "condabin")) && !os_needs_root(path_join(base, "envs/new")))
        return path_join(base, "envs");
    return str_or(micromamba_default, path_join(user_home(), ".local/share/mamba/envs"));
}

static const char *usual_environment(const Project *project, const char *micromamba)
{
    Answer answer = {0};
    if (project_may_ask(project))
        ask_tool(conda_settings_command(micromamba, project->file.path), (StrList){0}, &answer);
    const char *line = str_behind(str_or(answer.output.data, ""), "\ntarget_prefix: /");
    const char *named = line ? str_format("/%s", str_trim(str_until(line, "#\n"))) : "";
    if (!str_ends(path_parent(named), "/envs"))
        return path_join(folder_of_environments(NULL), path_name(project->file.folder));
    return path_join(folder_of_environments(path_parent(named)), path_name(named));
}

static StrList command_for(const CondaInstall *install, const char *verb, const char *root)
{
    PackageTarget target = install->target;
    target.root = root;
    return conda_file_command(&target, verb, install->file, install->specs,
                              install->project->request->constraints.driver_cuda);
}

static Error resolve(CondaInstall *install)
{
    const char *root = scratch_path("conda");
    os_remove_tree(root);
    Answer answer;
    Error error = ask_tool(conda_question_command(command_for(install, "create", root)),
                           (StrList){0}, &answer);
    return error ? error : resolution_of_conda(answer.output, &install->resolution);
}

static Error suit_conda_part(CondaInstall *install)
{
    const Project *project = install->project;
    const Constraints *constraints = &project->request->constraints;
    Error error = resolve(install);
    if (error)
        return project_tool_error(project, "micromamba", error);
    Resolution given = install->resolution;
    StrList specs = suit_conda_demand(&given, constraints).specs;
    if (specs.count == 0)
        return NULL;
    strlist_extend(&install->specs, specs);
    if ((error = resolve(install)) && !is_unmet_wish(error))
        return project_tool_error(project, "micromamba", error);
    if (error || suit_conda_demand(&install->resolution, constraints).specs.count > 0)
        return suit_conda_refusal(project->file.path, &given, constraints, error);
    return NULL;
}

/* micromamba shows nothing of the part for pip before it runs it. So the project's Python is put
 * into the scratch folder, with pip and a reader of YAML. */
static Error split_off_pip_part(CondaInstall *install)
{
    PackageTarget helper = install->target;
    const char *python = str_or(install->resolution.python, NEWEST_PYTHON_TO_CHOOSE);
    const char *rest = scratch_path("environment.yml");
    Error error = scratch_python(python, STRLIST("pip", "pyyaml"), &helper);
    install->pip = (PipResolver){.target = helper, .python = python};
    if (!error)
        error = project_part(helper.python, NULL, STRLIST("environment", install->file, rest),
                             &install->pip.words);
    install->file = rest;
    return project_tool_error(install->project, "micromamba", error);
}

/* pip leaves alone a framework that conda has installed. */
static Error suit_pip_part(CondaInstall *install)
{
    Project *project = install->project;
    Suit of_conda = {0};
    suit_conda_frameworks(&install->resolution, &of_conda);
    if (of_conda.plan.frameworks.count > 0 || install->pip.words.count == 0) {
        project->suit = of_conda;
        return NULL;
    }
    Resolution wanted;
    Error error = pip_resolve(&install->pip, &(Demand){0}, &wanted);
    if (error)
        return project_tool_error(project, "pip", error);
    return pip_resolver_suit(&install->pip, &wanted, project);
}

static Error find_builds(CondaInstall *install)
{
    Project *project = install->project;
    project_announce_question(project, "micromamba");
    Error error = suit_conda_part(install);
    if (!error && project_has_line(&project->file, "- pip:"))
        error = split_off_pip_part(install);
    if (error || (error = suit_pip_part(install)))
        return error;
    if (project_has_line(&project->file, "- defaults"))
        strlist_add(&project->suit.notes, TR("conda-forge stands in for Anaconda's channel "
                                             "\"defaults\", whose terms would need your consent."));
    return NULL;
}

static Error add_steps(const CondaInstall *install)
{
    Project *project = install->project;
    CommandList commands = {0};
    if (project->installed)
        *LIST_ADD(commands) = command_for(install, "install", project->root);
    if (install->pip.words.count > 0)
        *LIST_ADD(commands) = pip_install_command(
            &install->target,
            pip_resolver_words(&install->pip, &install->target, &project->suit.demand));
    if (project->installed)
        return project_add_filling(project, commands);
    const char *python = str_or(install->resolution.python, "3");
    Environment future = {.root = project->root, .kind = ENV_CONDA, .python_version = python};
    EnvironmentWork work = {.is_of_conda = true,
                            .making = command_for(install, "create", project->root),
                            .filling = commands,
                            .settings = project_settings(project, &future)};
    *LIST_ADD(project->steps) = environment_step(project->root, python, work);
    return NULL;
}

Error project_plan_with_conda(Project *project)
{
    const InstallRequest *request = project->request;
    const char *micromamba = need_micromamba(&request->source, &project->first);
    Error error = project_choose_environment(project, usual_environment(project, micromamba));
    if (error)
        return error;
    const PythonFacts *installed = project->installed;
    if (installed && installed->environment.kind != ENV_CONDA)
        return error_refused(str_format(TR("%s is for conda, and %s is not conda's. Name a new "
                                           "folder with --env."),
                                        project->file.path, project->root));
    CondaInstall install = {.project = project,
                            .target = {.root = project->root,
                                       .python = path_join(project->root, "bin/python"),
                                       .conda = micromamba,
                                       .sources = source_of_packages(&request->source)},
                            .file = project->file.path};
    const char *python = installed ? installed->environment.python_version : request->wishes.python;
    if (python)
        strlist_add(&install.specs, str_format("python=%s", python));
    if (project_may_ask(project) && (error = find_builds(&install)))
        return error;
    return add_steps(&install);
}
