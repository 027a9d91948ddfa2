/* A file of requirements, or a package's own pyproject.toml. */
#include "shared/projects/pip_resolver.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/indexes/uv_indexes.h"
#include "shared/install/builder.h"
#include "shared/install/own_tools.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/projects/ask.h"
#include "shared/projects/from_source.h"
#include "shared/projects/own_side.h"
#include "shared/projects/pythons.h"
#include "shared/python/environment.h"
#include "shared/side.h"
#include "shared/tools/tools.h"

static const char *usual_environment(const Project *project)
{
    const Environment *active = &project->request->distro->python.environment;
    const char *folder = str_or(os_real_path("."), project->file.folder);
    if (environment_is_fit_to_fill(active))
        return active->root;
    if (side_folder_is_slow(folder) || file_is_same(folder, user_home()) ||
        os_needs_root(path_join(folder, ".venv")))
        return usual_folder_for(file_is_same(folder, user_home()) ? "project" : path_name(folder));
    return path_join(folder, environment_at(path_join(folder, "venv")).root ? "venv" : ".venv");
}

/* NULL if the choice is wslcuda's. */
static const char *fixed_python(const Project *project)
{
    if (project->installed)
        return project->installed->environment.python_version;
    const char *pinned = file_text(path_join(project->file.folder, ".python-version"));
    return str_or(project->request->wishes.python,
                  version_length(pinned) >= 2 ? version_major_minor(pinned) : NULL);
}

static const char *first_python(const Project *project)
{
    const char *at_hand = project->request->constraints.python_at_hand;
    if (fixed_python(project))
        return fixed_python(project);
    return !str_empty(at_hand) && python_for_venvs(at_hand) ? at_hand : NEWEST_PYTHON_TO_CHOOSE;
}

static bool is_application(const ProjectFile *file)
{
    return str_ends(file->path, ".toml") && !project_has_line(file, "[build-system]") &&
           !file_exists(path_join(file->folder, "setup.py"));
}

static StrList words_of_files(const Project *project)
{
    const ProjectFile *file = &project->file;
    if (file->kind == PROJECT_PACKAGE && !is_application(file))
        return STRLIST("--editable", file->folder);
    StrList words = STRLIST("-r", file->path);
    FOR_EACH (const char *, more, project->more_files)
        strlist_extend(&words, STRLIST("-r", *more));
    return words;
}

/* uv resolves for any version, with any Python at its side. */
static const char *python_beside_uv(const char *uv, const char *version)
{
    if (is_own_tool(uv))
        return path_join(path_parent(uv), "python");
    /* On Windows that name only opens the Store. */
    const char *on_path = side_is_windows ? NULL : find_tool("python3");
    return str_or(python_for_venvs(version), str_or(on_path, version));
}

/* With uv, a mirror of PyPI on the command line would win over the index that the file names. */
static void settle_indexes(Project *project)
{
    Source *source = &project->request->source;
    PackageSources sources = source_of_packages(source);
    if (source->in_china && requirements_name_index(project->file.path)) {
        source->torch_index = index_address(&sources, TORCH_INDEX);
        source->conda_channel = conda_forge_address(&sources);
        source->in_china = false;
    }
}

/* That takes a fraction of the time of a venv, and PEP 668 lets the system's Python answer. */
static Error unpack_bundled_pip(PipResolver *resolver)
{
    const char *folder = pip_wheel_folder(resolver->target.python);
    const char *wheel = path_join(folder, strlist_find_start(folder_names(folder), "pip-"));
    resolver->path = scratch_path("bundled");
    Answer answer;
    return ask_tool(STRLIST(resolver->target.python, "-m", "zipfile", "-e", wheel, resolver->path),
                    (StrList){0}, &answer);
}

/* The environment would be given conda-forge's Python too, so nothing more is downloaded. */
static Error resolve_with_python_of_conda(Project *project, PipResolver *resolver)
{
    PackageTarget target = resolver->target;
    target.conda = need_conda(&project->request->source, &project->first);
    if (!project_may_ask(project))
        return NULL;
    Error error = scratch_python(resolver->python, STRLIST("pip"), &target);
    resolver->target.python = target.python;
    return project_tool_error(project, path_name(target.conda), error);
}

/* pip has no way to read the dependencies of a pyproject.toml that is no package. */
static Error read_application(const Project *project, PipResolver *resolver)
{
    if (project->file.kind != PROJECT_PACKAGE || !is_application(&project->file))
        return NULL;
    resolver->words = (StrList){0};
    Error error = project_part(resolver->target.python, resolver->path,
                               STRLIST("pyproject", project->file.path), &resolver->words);
    return project_tool_error(project, "Python", error);
}

static Error open_resolver(Project *project, const char *version, PipResolver *resolver)
{
    const PythonFacts *installed = project->installed;
    const char *python = installed ? installed->python : python_for_venvs(version);
    const char *pip = NULL;
    if (python)
        pip = pip_version_in(installed ? environment_site(&installed->environment)
                                       : pip_wheel_folder(python));
    *resolver = (PipResolver){.target = {.root = project->root,
                                         .python = python,
                                         .sources = source_of_packages(&project->request->source)},
                              .words = words_of_files(project),
                              .python = version,
                              .compiles = !side_is_windows && !project_has_hashes(project)};
    bool uv_serves = version_compare(version, LIKELY_OLDEST_PYTHON_OF_UV) >= 0;
    if (!python && side_is_windows && !(uv_serves && find_tool("uv"))) {
        Error error = resolve_with_python_of_conda(project, resolver);
        return error || !project_may_ask(project) ? error : read_application(project, resolver);
    }
    if (!pip || (uv_serves && find_tool("uv"))) {
        resolver->target.uv = need_tool("uv", &project->request->source, &project->first);
        if (!installed)
            resolver->target.python = python_beside_uv(resolver->target.uv, version);
        return NULL;
    }
    if (!project_may_ask(project))
        return NULL;
    Error error = installed ? NULL : unpack_bundled_pip(resolver);
    if (error)
        return project_tool_error(project, "Python", error);
    pip_resolver_borrow_pip(resolver, pip);
    return read_application(project, resolver);
}

/* pip resolves only for the Python that runs it, so it is left only for a stated reason. */
static const char *python_that_pip_misses(Error complaint)
{
    const char *allowed =
        str_behind(str_or(str_behind(complaint, "different Python"), ""), "not in '");
    if (allowed)
        return python_meeting(str_until(allowed, "'"));
    Requirement lacking = requirement_parse(
        str_until(str_or(str_behind(complaint, "No matching distribution found for "), ""), "\n"));
    const GpuPackage *descriptor = descriptor_named(lacking.name);
    const char *release = str_after(lacking.specifier, "==");
    if (!descriptor || !version_is_valid(str_or(release, "")))
        return NULL;
    const FrameworkBuild *build = framework_build(descriptor, str_until(release, "+*"), NULL);
    return build ? build->last_python : NULL;
}

static bool may_be_due_to_python(Error complaint)
{
    return is_unmet_wish(complaint) &&
           (str_contains(complaint, "Python") || str_contains(complaint, "Failed to build"));
}

/* Leaves the resolver at the Python that served, or else gives the first one's complaint. */
static Error resolve_files(const Project *project, PipResolver *resolver, Resolution *wanted)
{
    const char *first = resolver->python;
    Error complaint = pip_resolve(resolver, &(Demand){0}, wanted);
    if (!resolver->target.uv || fixed_python(project) || !may_be_due_to_python(complaint))
        return complaint;
    StrList versions = pythons_to_try();
    FOR_EACH (const char *, version, versions) {
        resolver->python = *version;
        Error error =
            str_eq(*version, first) ? complaint : pip_resolve(resolver, &(Demand){0}, wanted);
        if (!is_unmet_wish(error))
            return error;
    }
    resolver->python = first;
    return complaint;
}

static bool runs_here(const Project *project, const Framework *framework)
{
    const Constraints *constraints = &project->request->constraints;
    if (framework->for_cuda != SEEN_YES || str_empty(framework->cuda) ||
        !driver_runs(constraints, framework->cuda))
        return false;
    if (framework->targets.count == 0)
        return cuda_serves_gpus(constraints, framework->cuda);
    return targets_code_for(framework->targets, constraints->oldest_sm) != CODE_NONE &&
           targets_code_for(framework->targets, constraints->newest_sm) != CODE_NONE;
}

/* Pins a framework that is there, and has its companions come from its own index. Returns false if
 * it does not work. */
static bool hold_installed(const Project *project, const GpuPackage *descriptor, Suit *suit)
{
    const PythonFacts *python = project->installed;
    const Framework *framework = python_framework(python, descriptor);
    const Package *package = package_find(python->packages, descriptor->name);
    VersionPlan plan;
    if (!package || !runs_here(project, framework) ||
        (plan_of_installed(python, descriptor, &plan) && !plan_is_carried_out(python, &plan)))
        return false;
    const char *label = str_behind(package->version, "+");
    strlist_add(&suit->demand.requirements, str_format("%s==%s", package->name, package->version));
    FOR_EACH (const char *const, name, descriptor->companions)
        if (descriptor->index && cuda_of_build_label(label))
            strlist_add(&suit->demand.pages,
                        str_format("%s%s/%s/", descriptor->index, label, *name));
    *LIST_ADD(suit->plan.frameworks) = (Choice){.descriptor = descriptor};
    strlist_add(&suit->notes, str_format(TR("%s %s is there and suits the project, so it stays."),
                                         descriptor->title, framework->version));
    return true;
}

/* Whether the frameworks that are there work, and are all that the project needs. If so, they are
 * among the resolver's words from now on, and `changes` is what the environment lacks. */
static bool keeps_installed(const Project *project, PipResolver *resolver, Suit *held,
                            Resolution *changes)
{
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        if (python_framework(project->installed, descriptor)->installed == SEEN_YES &&
            !hold_installed(project, descriptor, held))
            return false;
    PipResolver holding = *resolver;
    holding.counts_installed = true;
    holding.words = strlist_from(resolver->words.items, resolver->words.count);
    strlist_extend(&holding.words, demand_words(&held->demand, &resolver->target.sources));
    if (pip_resolve(&holding, &(Demand){0}, changes) || suit_wishes(changes).frameworks.count > 0)
        return false;
    *resolver = holding;
    return true;
}

static Error suit_beside_installed(Project *project, PipResolver *resolver, const Suit *held,
                                   const Resolution *changes)
{
    Error error = pip_resolver_suit(resolver, changes, project);
    FOR_EACH (const Choice, choice, held->plan.frameworks)
        *LIST_ADD(project->kept) = *choice;
    strlist_extend(&project->suit.notes, held->notes);
    project->is_complete = changes->packages.count == 0;
    return error;
}

/* `may_switch` lets it start over with another Python, once. */
static Error find_builds(Project *project, const char *version, bool may_switch,
                         PipResolver *resolver)
{
    Error error = open_resolver(project, version, resolver);
    if (error || !project_may_ask(project))
        return error;
    project_announce_question(project, pip_resolver_name(resolver));
    Resolution wanted;
    Suit held = {0};
    if (project->installed && keeps_installed(project, resolver, &held, &wanted))
        return suit_beside_installed(project, resolver, &held, &wanted);
    const char *other = NULL;
    if ((error = resolve_files(project, resolver, &wanted))) {
        other = resolver->target.uv ? NULL : python_that_pip_misses(error);
        error = project_tool_error(project, pip_resolver_name(resolver), error);
    } else if ((error = pip_resolver_suit(resolver, &wanted, project))) {
        other = project->suit.other_python;
    }
    if (!other || str_eq(other, resolver->python))
        return error;
    if (may_switch)
        return find_builds(project, other, false, resolver);
    return error_reworded(
        error,
        str_format(TR("%s\nThat is for Python %s. Try a new folder with --env, and --python %s."),
                   error, resolver->python, other));
}

static Recipe recipe_for(const Project *project, const PipResolver *resolver,
                         const PackageTarget *target)
{
    Recipe recipe =
        project_recipe(project, pip_resolver_words(resolver, target, &project->suit.demand));
    recipe.conda_packages = project->suit.recipe.conda_packages;
    recipe.wheel_packages = project->suit.recipe.wheel_packages;
    return recipe;
}

static Error plan_new(Project *project, const PipResolver *resolver)
{
    Blueprint blueprint = {.root = project->root,
                           .python = resolver->python,
                           .recipe = recipe_for(project, resolver, &resolver->target),
                           .source = &project->request->source};
    Build build = {0};
    /* In a dry run, so that no tool is planned twice. */
    FOR_EACH (const Step, step, project->first)
        *LIST_ADD(build.first) = *step;
    Error error = builder_plan_new(&blueprint, &build);
    if (error)
        return error;
    Recipe recipe = recipe_for(project, resolver, &build.target);
    build.work.filling = pip_commands(&build.target, &recipe);
    build.work.waits_its_turn |= project->steps.count > 0;
    build.first.items += project->first.count;
    build.first.count -= project->first.count;
    Environment future = {
        .root = project->root, .kind = build.kind, .python_version = resolver->python};
    builder_add_steps(&blueprint, &build, project_settings(project, &future), &project->steps);
    return NULL;
}

static Error plan_existing(Project *project, const PipResolver *resolver)
{
    const Suit *suit = &project->suit;
    FOR_EACH (const Choice, choice, suit->plan.frameworks)
        if (choice->version && python_framework(project->installed, choice->descriptor)->from_conda)
            return str_format(TR("conda installed %s in %s, and pip must not replace it. Name a "
                                 "new folder with --env."),
                              choice->descriptor->title, project->root);
    Recipe libraries = suit->recipe;
    Error error = builder_plan_inner_cuda(&project->installed->environment,
                                          &project->request->source, &libraries, &project->steps);
    if (error)
        return error;
    if (recipe_needs_conda(&libraries))
        return str_format(TR("Only conda has the CUDA libraries of this release, and %s is not "
                             "conda's. Name a new folder with --env."),
                          project->root);
    CommandList commands = {0};
    /* What is in the way goes only when the builds are downloaded, so these come by themselves. */
    if (suit->recipe.removals.count > 0 && !demand_is_empty(&suit->demand)) {
        Recipe builds =
            recipe_of_requirements(demand_words(&suit->demand, &resolver->target.sources));
        builds.removals = suit->recipe.removals;
        commands = pip_commands(&resolver->target, &builds);
    }
    Recipe recipe = recipe_for(project, resolver, &resolver->target);
    CommandList of_files = pip_commands(&resolver->target, &recipe);
    FOR_EACH (const StrList, argv, of_files)
        *LIST_ADD(commands) = *argv;
    return project_add_filling(project, commands);
}

Error project_plan_with_pip(Project *project)
{
    const ProjectFile *file = &project->file;
    if (file->kind == PROJECT_PACKAGE && is_application(file) &&
        !str_contains(file->text, "dependencies"))
        return error_refused(str_format(TR("%s lists no dependencies."), file->path));
    PipResolver resolver;
    settle_indexes(project);
    Error error = project_choose_environment(project, usual_environment(project));
    if (error ||
        (error = find_builds(project, first_python(project), !fixed_python(project), &resolver)) ||
        (error = project_plan_compiling(project, &resolver)))
        return error;
    return project->installed ? plan_existing(project, &resolver) : plan_new(project, &resolver);
}
