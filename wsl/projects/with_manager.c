/* A project of uv's or pixi's. The tool changes the manifest and the lock file in a shadow of the
 * folder, and those changes become steps, so that the next `uv run` or `pixi run` keeps them. */
#include "wsl/projects/managers.h"

#include "shared/base/quote.h"
#include "shared/install/builder.h"
#include "shared/install/own_tools.h"
#include "shared/os/files.h"
#include "shared/packages/environment.h"
#include "shared/projects/ask.h"
#include "shared/projects/pythons.h"
#include "shared/tools/tools.h"
#include "wsl/projects/shadow.h"

#include <stdlib.h>

typedef struct {
    ManagedProject real, shadowed;
    Shadow shadow;
    bool has_demand; /* The shadow is as one has left it. */
    CondaDemand of_conda;
    StrList variables; /* For the tool's runs in the shadow. */
} Manager;

static Error apply_in_shadow(const Manager *manager, ManifestChange change)
{
    Error error = shadow_reset(&manager->shadow, change.text);
    Answer answer;
    FOR_EACH (const StrList, argv, change.commands)
        error = error ? error : ask_tool(*argv, manager->variables, &answer);
    return error;
}

static Error resolve_with_uv(void *context, const Demand *demand, Resolution *resolution)
{
    Manager *manager = context;
    manager->has_demand = !demand_is_empty(demand);
    const char *text = manager->shadow.manifest.before.content.data;
    Answer answer;
    Error error = apply_in_shadow(manager, uv_project_change(&manager->shadowed, text, demand));
    if (error || (error = ask_tool(uv_sync_command(&manager->shadowed, scratch_path("empty"), true),
                                   manager->variables, &answer)))
        return error;
    *resolution = resolution_of_uv(answer.said);
    return NULL;
}

static Error resolve_with_pixi(void *context, const Demand *demand, Resolution *resolution)
{
    Manager *manager = context;
    manager->has_demand = !demand_is_empty(demand);
    /* pixi has no constraints, and a limit there would replace the project's own. */
    if (demand->limits.count > 0)
        return error_check_failed(TR("pixi takes no limits."));
    Answer answer;
    Error error =
        apply_in_shadow(manager, pixi_project_change(&manager->shadowed, manager->of_conda.specs,
                                                     manager->of_conda.cuda, demand));
    if (error || (error = ask_tool(pixi_list_command(&manager->shadowed), (StrList){0}, &answer)))
        return error;
    return resolution_of_pixi(answer.output, resolution);
}

static Error open_manager(Project *project, const char *name, const char *python, Manager *manager)
{
    const Source *source = &project->request->source;
    *manager = (Manager){.real = {.tool = need_tool(name, source, &project->first),
                                  .manifest = project->file.path,
                                  .python = python,
                                  .sources = source_of_packages(source)}};
    const char *tool = manager->real.tool;
    project->how_to_start = str_format(TR("To use it, in %s: %s run python"), project->file.folder,
                                       is_own_tool(tool) ? quote_posix(tool) : name);
    if (!project_may_ask(project))
        return NULL;
    project_announce_question(project, name);
    Error error = shadow_open(&project->file, str_format("%s.lock", name), &manager->shadow);
    manager->shadowed = manager->real;
    manager->shadowed.manifest = manager->shadow.manifest_copy;
    return error;
}

/* Leaves the shadow as the project is to be. */
static Error suit_in_shadow(Project *project, Manager *manager, Suitor suitor, Resolution *wanted)
{
    suitor.context = manager;
    Error error = project_suit(project, suitor, wanted->python, wanted);
    if (!error && manager->has_demand && demand_is_empty(&project->suit.demand))
        error = suitor.resolve(manager, &project->suit.demand, wanted);
    return error ? error : shadow_add_steps(&manager->shadow, &project->steps);
}

static void add_new_environment(Project *project, const char *python, EnvironmentWork work)
{
    Environment future = {.root = project->root,
                          .kind = work.is_of_conda ? ENV_CONDA : ENV_UV,
                          .python_version = python};
    work.waits_its_turn = true;
    work.settings = project_settings(project, &future);
    *LIST_ADD(project->steps) = environment_step(project->root, str_or(python, "3"), work);
}

/* The lock file and the environment of a workspace's member are those of its root. */
static Error refuse_member(const ProjectFile *file)
{
    if (file_exists(path_join(file->folder, "uv.lock")))
        return NULL;
    for (const char *above = path_parent(file->folder); *above; above = path_parent(above)) {
        const char *manifest = path_join(above, "pyproject.toml");
        if (str_contains(file_text(manifest), "[tool.uv.workspace]"))
            return error_refused(str_format(TR("%s lies in a workspace. Name its root: -r %s"),
                                            file->path, quote_posix(manifest)));
    }
    return NULL;
}

/* A Python that is downloaded before consent goes into the scratch folder. Those of uv obey none of
 * wslcuda's mirrors, so wslcuda's own uv is given conda-forge's. */
static Error resolve_with_some_python(Manager *manager, Resolution *wanted)
{
    manager->variables = STRLIST("UV_PYTHON_DOWNLOADS=never");
    if (is_own_tool(manager->real.tool))
        setenv("UV_PYTHON_DOWNLOADS", "never", 1);
    Error error = resolve_with_uv(manager, &(Demand){0}, wanted);
    const char *lack = str_behind(str_or(error, ""), "No interpreter found");
    if (lack && !is_own_tool(manager->real.tool)) {
        manager->variables =
            STRLIST(str_format("UV_PYTHON_INSTALL_DIR=%s", scratch_path("pythons")));
        return resolve_with_uv(manager, &(Demand){0}, wanted);
    }
    PackageTarget target = {.conda = find_conda_program(), .sources = manager->real.sources};
    if (!lack || !target.conda)
        return error;
    const char *specifier = str_or(str_after(lack, " for Python "), "");
    const char *version = python_meeting(str_trim(str_until(specifier, "i")));
    if (!version || (error = scratch_python(version, (StrList){0}, &target)))
        return error;
    manager->shadowed.python = target.python;
    return resolve_with_uv(manager, &(Demand){0}, wanted);
}

static Error plan_new_for_uv(Project *project, ManagedProject managed, const char *python)
{
    EnvironmentWork work = {0};
    managed.python = python;
    if (!python || !is_own_tool(managed.tool) || project->first.count > 0) {
        work.making = uv_sync_command(&managed, project->root, false);
        add_new_environment(project, python, work);
        return NULL;
    }
    Blueprint blueprint = {.root = project->root,
                           .python = python,
                           .source = &project->request->source,
                           .prefers_venv = true};
    Build build = {0};
    Error error = builder_plan_new(&blueprint, &build);
    FOR_EACH (const Step, step, build.first)
        *LIST_ADD(project->steps) = *step;
    managed.python = build.target.python;
    *LIST_ADD(build.work.filling) = uv_sync_command(&managed, project->root, false);
    add_new_environment(project, python, build.work);
    return error;
}

static bool is_in_sync(const Project *project, const Manager *manager)
{
    FOR_EACH (const Step, step, project->steps)
        if (step_changes_something(step))
            return false;
    Answer answer;
    return !ask_tool(uv_sync_command(&manager->real, project->root, true), (StrList){0}, &answer) &&
           resolution_of_uv(answer.said).packages.count == 0;
}

Error project_plan_with_uv(Project *project)
{
    const ProjectFile *file = &project->file;
    const char *named = str_or(os_variable("UV_PROJECT_ENVIRONMENT"), ".venv");
    const char *usual = *named == '/' ? named : path_join(file->folder, named);
    Error error = refuse_member(file);
    if (error || (error = project_choose_environment(project, usual)))
        return error;
    const PythonFacts *installed = project->installed;
    const char *python = installed ? installed->python : project->request->wishes.python;
    Manager manager;
    Resolution wanted = {.python = python};
    if ((error = open_manager(project, "uv", python, &manager)))
        return error;
    if (!str_eq(project->root, usual))
        project->how_to_start = NULL;
    if (project_may_ask(project)) {
        if ((error = resolve_with_some_python(&manager, &wanted)))
            return project_tool_error(project, "uv", error);
        if ((error =
                 suit_in_shadow(project, &manager, (Suitor){.resolve = resolve_with_uv}, &wanted)))
            return error;
    }
    if (!installed)
        return plan_new_for_uv(project, manager.real, wanted.python);
    /* With the environment's own Python named, uv never makes it anew. */
    project->is_complete = project_may_ask(project) && is_in_sync(project, &manager);
    CommandList commands = {0};
    *LIST_ADD(commands) = uv_sync_command(&manager.real, project->root, false);
    return project_add_filling(project, commands);
}

static Error suit_pixi(Project *project, Manager *manager, Resolution *wanted)
{
    const Constraints *constraints = &project->request->constraints;
    Error error = resolve_with_pixi(manager, &(Demand){0}, wanted);
    if (error)
        return project_tool_error(project, "pixi", error);
    Resolution given = *wanted;
    manager->of_conda = suit_conda_demand(&given, constraints);
    if (manager->of_conda.specs.count > 0) {
        error = resolve_with_pixi(manager, &(Demand){0}, wanted);
        if (error && !is_unmet_wish(error))
            return project_tool_error(project, "pixi", error);
        if (error || suit_conda_demand(wanted, constraints).specs.count > 0)
            return suit_conda_refusal(project->file.path, &given, constraints, error);
    }
    if (!(error = suit_in_shadow(project, manager, (Suitor){.resolve = resolve_with_pixi}, wanted)))
        suit_conda_frameworks(wanted, &project->suit);
    return error;
}

Error project_plan_with_pixi(Project *project)
{
    const InstallRequest *request = project->request;
    const char *root = path_join(project->file.folder, ".pixi/envs/default");
    if ((request->environment && !str_eq(request->environment, root)) || request->wishes.python ||
        request->source.is_offline)
        return error_refused(TR("pixi chooses a project's environment, its Python and its "
                                "downloads itself. Leave out --env, --python and --offline."));
    Manager manager;
    Resolution wanted = {0};
    Error error = project_choose_environment(project, root);
    if (error || (error = open_manager(project, "pixi", NULL, &manager)) ||
        (project_may_ask(project) && (error = suit_pixi(project, &manager, &wanted))))
        return error;
    StrList install = pixi_install_command(&manager.real);
    if (project->installed)
        return project_add_filling(project, (CommandList){mem_copy(&install, sizeof install), 1});
    add_new_environment(project, wanted.python,
                        (EnvironmentWork){.is_of_conda = true, .making = install});
    return NULL;
}
