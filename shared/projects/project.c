#include "shared/projects/project.h"

#include "shared/install/builder.h"
#include "shared/install/index_listing.h"
#include "shared/install/target.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/packages/environment.h"
#include "shared/packages/own_side.h"
#include "shared/projects/ask.h"
#include "shared/projects/own_side.h"
#include "shared/python/environment.h"
#include "shared/tree/record.h"

static Error facts_of_environment(const Project *project, const char *root, PythonFacts **python)
{
    const PythonFacts *found = &project->request->distro->python;
    Facts *facts = mem_alloc(sizeof *facts);
    if (!file_is_same(root, str_or(found->environment.root, ""))) {
        Error error = side_gather_facts(target_scope((StatusScope){.environment = root}), facts);
        if (error || (error = error_refused(facts_from_json(facts_to_json(facts), facts))))
            return error;
        found = &facts->distros.items[0].facts.python;
    }
    *python = mem_copy(found, sizeof *found);
    (*python)->sources = source_of_packages(&project->request->source);
    return NULL;
}

static Error take_existing(Project *project)
{
    PythonFacts *python = NULL;
    Error error = facts_of_environment(project, project->root, &python);
    if (error)
        return error;
    const Environment *environment = &python->environment;
    const char *wished = project->request->wishes.python;
    if (!environment_takes_settings(environment) || str_empty(python->python) ||
        python->python_is_missing)
        return error_refused(str_format(TR("%s is no venv, uv or conda environment with "
                                           "a Python. Name a new folder with --env."),
                                        project->root));
    if (wished && !str_eq(wished, environment->python_version))
        return error_refused(
            str_format(TR("%s has Python %s. For %s, name a new folder with --env."), project->root,
                       environment->python_version, wished));
    project->installed = python;
    return NULL;
}

Error project_choose_environment(Project *project, const char *usual)
{
    const char *root = project->root = str_or(project->request->environment, usual);
    if (os_needs_root(path_join(root, "bin")))
        return error_refused(
            str_format(TR("You cannot write to %s. Name another folder with --env."), root));
    if (environment_may_go(root))
        return NULL;
    if (environment_at(root).root)
        return take_existing(project);
    return error_refused(str_format(
        TR("%s is not empty, and is no Python environment. Name another with --env."), root));
}

bool project_may_ask(const Project *project)
{
    return project->first.count == 0 && !project->request->is_dry_run;
}

void project_announce_question(const Project *project, const char *tool)
{
    print_error(TR("Asking %s what %s needs."), tool, project->file.path);
}

Error project_tool_error(const Project *project, const char *tool, Error complaint)
{
    if (!complaint)
        return NULL;
    const char *said = str_replace(complaint, str_format("%s/", scratch_path(SHADOW_FOLDER)), "/");
    if (str_contains(said, "No module named 'torch'"))
        said = str_format("%s\n%s", said,
                          TR("That package is compiled against PyTorch, which must be there first. "
                             "Take its line out for now, and afterwards install it by name with "
                             "wslcuda install, or under wslcuda run."));
    const char *format = error_exit_code(complaint) == EXIT_REFUSED
                             ? TR("%s cannot read %s:\n%s")
                             : TR("%s cannot resolve %s:\n%s");
    return error_reworded(complaint, str_format(format, tool, project->file.path, said));
}

/* The index tells which builds there are of a release that is newer than the data. */
static Error look_up_new_release(InstallRequest *request, const Resolution *wanted)
{
    Wishes wishes = suit_wishes(wanted);
    FOR_EACH (const Wish, wish, wishes.frameworks) {
        if (!release_is_beyond_tables(wish->descriptor, wish->version))
            continue;
        InstallRequest asking = *request;
        asking.wishes = wishes_for(wish->descriptor, wish->version);
        Error error = ask_index_if_needed(&asking);
        request->constraints.listing = asking.constraints.listing;
        return error;
    }
    return NULL;
}

bool project_has_hashes(const Project *project)
{
    return str_contains(project->file.text, "--hash=");
}

Error project_suit(Project *project, Suitor suitor, const char *python, const Resolution *wanted)
{
    Error error = look_up_new_release(project->request, wanted);
    /* The build that the files give may still do. */
    if (error)
        print_error("%s", error);
    suitor.file = project->file.path;
    suitor.has_hashes = project_has_hashes(project);
    suitor.constraints = project->request->constraints;
    suitor.constraints.python = python;
    suitor.installed = project->installed;
    return suit_wheels(&suitor, wanted, &project->suit);
}

StrList project_settings(const Project *project, const Environment *environment)
{
    /* Only the planner's own choices have a CUDA. */
    if (!project->suit.plan.cuda)
        return (StrList){0};
    return plan_settings(&project->suit.plan, &project->request->constraints,
                         conda_prefix_of(environment), environment_site(environment));
}

Error project_add_filling(Project *project, CommandList commands)
{
    const Environment *environment = &project->installed->environment;
    StrList settings = project_settings(project, environment);
    Error error =
        project->is_complete ? NULL : packages_add_step(project->root, commands, &project->steps);
    if (error || settings.count == 0)
        return error;
    return side_plan_environment_settings(&project->steps, environment, settings);
}

static Error open_files(StrList files, Project *project)
{
    for (size_t i = 0; i < files.count; i++) {
        ProjectFile file;
        Error error = project_file_open(files.items[i], &file);
        if (error)
            return error;
        if (files.count > 1 && file.kind != PROJECT_REQUIREMENTS)
            return error_refused(str_format(TR("%s goes with no second -r."), file.path));
        if (i == 0)
            project->file = file;
        else
            strlist_add(&project->more_files, file.path);
    }
    return NULL;
}

/* pip takes "-e ." from where it runs, which for requirements/gpu.txt is the folder above. */
static const char *working_folder(const ProjectFile *file)
{
    const char *here = os_absolute_path(".");
    if (file->kind != PROJECT_REQUIREMENTS || folder_is_package(file->folder))
        return file->folder;
    if (folder_is_package(here))
        return str_or(os_real_path(here), here);
    bool is_subfolder = str_starts(path_name(file->folder), "requirements");
    return is_subfolder ? path_parent(file->folder) : file->folder;
}

static StrList metadata_folders(const char *folder)
{
    StrList found = {0};
    StrList places = STRLIST(folder, path_join(folder, "src"));
    FOR_EACH (const char *, place, places) {
        StrList names = os_subfolder_names(*place);
        FOR_EACH (const char *, name, names)
            if (str_ends(*name, ".egg-info"))
                strlist_add(&found, path_join(*place, *name));
    }
    return found;
}

/* setuptools writes into a project even when it is only asked for its requirements. */
static Error plan_without_trace(Project *project)
{
    ProjectKind kind = project->file.kind;
    size_t read_errors_before = read_error_count();
    StrList before = metadata_folders(project->file.folder);
    Error error = read_error_since(read_errors_before);
    if (error)
        return error;
    error = kind == PROJECT_REQUIREMENTS || kind == PROJECT_PACKAGE
                ? project_plan_with_pip(project)
                : side_plan_managed_project(project);
    StrList after = metadata_folders(project->file.folder);
    FOR_EACH (const char *, folder, after)
        if (!strlist_has(before, *folder))
            os_remove_tree(*folder);
    return error;
}

bool project_uses_gpu(const Project *project)
{
    return project->suit.plan.frameworks.count + project->suit.plan.packages.count > 0;
}

static void add_notes(const Project *project)
{
    StrList *notes = &project->request->notes;
    if (project->request->is_dry_run)
        strlist_add(notes,
                    str_format(TR("A dry run uses no network, so what %s needs was not looked "
                                  "up. The real run does that first, adds the builds for this "
                                  "GPU to these steps, and shows them before it asks."),
                               project->file.path));
    else if (project->first.count > 0)
        strlist_add(notes, str_format(TR("There is no tool here that can resolve %s, so this comes "
                                         "first."),
                                      project->file.path));
    else if (!project_uses_gpu(project))
        strlist_add(notes, TR("The project needs no GPU framework, and is installed as it is."));
    strlist_extend(notes, project->suit.notes);
}

Error project_plan(InstallRequest *request, StrList files, Project *project)
{
    *project = (Project){.request = request};
    Error error = open_files(files, project);
    if (error)
        return error;
    const char *folder = working_folder(&project->file);
    if ((error = side_enter_folder(folder)))
        return error;
    if ((!request->is_dry_run && (error = scratch_open())) || (error = plan_without_trace(project)))
        return error;
    if (project->first.count > 0 && request->source.is_offline)
        return str_format(TR("There is no tool here that can resolve %s, and getting one needs a "
                             "network. Leave out --offline."),
                          project->file.path);
    FOR_EACH (const Choice, choice, project->kept)
        *LIST_ADD(project->suit.plan.frameworks) = *choice;
    FOR_EACH (const PackageChoice, choice, project->from_source.packages)
        if (known_package_named(choice->known->name))
            *LIST_ADD(project->suit.plan.packages) = *choice;
    add_notes(project);
    return NULL;
}

void project_end(void)
{
    scratch_close();
}

ExitCode project_exit_with(Error error)
{
    StrList lines = str_split(error, "\n");
    FOR_EACH (const char *, line, lines)
        print_error("%s", *line);
    print_error("%s", TR("Nothing of the project was installed."));
    return error_exit_code(error);
}
