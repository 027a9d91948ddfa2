/* An environment is compared with its record, made if it is not there, and given what it lacks. */
#include "wsl/recovery/parts.h"

#include "shared/facts/known_packages.h"
#include "shared/install/builder.h"
#include "shared/install/own_tools.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/python/environment.h"
#include "shared/recovery/places.h"
#include "shared/tools/tools.h"
#include "wsl/change/shell_settings.h"
#include "wsl/os/linux.h"
#include "wsl/recovery/environment_record.h"
#include "wsl/recovery/recovery.h"
#include "wsl/recovery/saved_files.h"

typedef struct {
    Restoring *job;
    const InventoryEnvironment *environment;
    const char *root;
    SavedList saved;
    Filling *filling;
    Steps first; /* They get the tools. */
} EnvironmentPlan;

const char *restored_environment_folder(const Restoring *job,
                                        const InventoryEnvironment *environment)
{
    const char *own = linux_path_of_typed(environment->folder);
    const char *spare =
        linux_path_of_typed(environment_spare_folder(&job->profile->inventory, environment));
    if (environment->kind == ENV_SYSTEM)
        return spare;
    if (environment_at(own).root)
        return own;
    return environment->kind == ENV_PYENV || os_needs_root(own) || environment_at(spare).root
               ? spare
               : own;
}

const InventoryEnvironment *environment_as_it_is(const Restoring *job,
                                                 const InventoryEnvironment *environment)
{
    const char *root = restored_environment_folder(job, environment);
    Environment found = environment_at(root);
    EnvironmentRecord *record = mem_alloc(sizeof *record);
    if (found.root && !environment_was_interrupted(root)) {
        /* One whose packages cannot be listed has none that count. */
        environment_record_read(&found, environment_site(&found), &(UserIndexes){0}, record);
        record->listed.folder = folder_for_any_user(root);
        record->listed.python = found.python_version;
        return &record->listed;
    }
    /* The packages beside the system's Python may be back there by other means. */
    const InventoryEnvironment *in_place =
        inventory_environment(&job->present, environment->folder);
    bool is_whole = environment->kind == ENV_SYSTEM && in_place &&
                    environment_shortfall(environment, in_place).missing.count == 0;
    return is_whole ? in_place : NULL;
}

static void note_misfit(const Constraints *constraints, const Filling *filling, Step *step)
{
    FOR_EACH (const Wanted, wanted, filling->wanted) {
        const char *pin = wanted->package.pin;
        const GpuPackage *descriptor = descriptor_named(wanted->package.name);
        const char *cuda = cuda_of_build_label(str_behind(pin, "+"));
        if (descriptor && cuda &&
            (!driver_runs(constraints, cuda) || !cuda_serves_gpus(constraints, cuda)))
            strlist_add(&step->description,
                        str_format(TR("%s does not fit this driver and GPU. wslcuda install %s "
                                      "gets a build that does."),
                                   pin, descriptor->name));
    }
}

/* Returns the path below `now` in place of `then`, or NULL if it did not lie there. */
static const char *moved(const char *path, const char *then, const char *now)
{
    const char *rest = path_below(path, then);
    return rest ? str_format("%s%s", now, rest) : NULL;
}

/* Only folders that the restore fills, so that a profile cannot put any other on a search path. */
static StrList restored_settings(const EnvironmentPlan *plan)
{
    Restoring *job = plan->job;
    const char *own = plan->environment->folder;
    StrList settings = {0};
    FOR_EACH (const char *, setting, plan->environment->settings) {
        const char *old = setting_folder(*setting);
        const char *folder = str_eq(old, WSL_LIB) ? old : moved(old, own, plan->root);
        FOR_EACH (const InventoryToolkit, toolkit, job->profile->inventory.toolkits)
            folder =
                str_or(folder, moved(old, toolkit->folder, restored_toolkit_folder(job, toolkit)));
        if (folder)
            strlist_add(&settings, str_format("%s%s", str_between(*setting, old), folder));
        else
            strlist_add_once(&job->left_out,
                             str_format(TR("%s for %s. The profile does not hold that folder; if "
                                           "you trust it, set it yourself."),
                                        *setting, own));
    }
    return settings;
}

static bool wants(const Filling *filling, bool of_conda)
{
    FOR_EACH (const Wanted, wanted, filling->wanted)
        if (wanted->package.is_conda == of_conda && !wanted->cause)
            return true;
    return false;
}

static bool wants_pip(const Filling *filling)
{
    FOR_EACH (const Wanted, wanted, filling->wanted)
        if (str_eq(wanted->package.name, "pip"))
            return true;
    return false;
}

static bool is_offline(const EnvironmentPlan *plan)
{
    return plan->job->request.source.is_offline;
}

static Error lacks_tool(const char *name)
{
    return str_format(TR("It needs %s, which is neither here nor saved. Leave out --offline."),
                      name);
}

static Error get_conda(EnvironmentPlan *plan)
{
    const char *conda = str_or(find_conda_program(), find_tool("conda"));
    if (!conda)
        conda = saved_tool(&plan->saved, "conda", &plan->first);
    if (!conda && !is_offline(plan))
        conda = need_conda(&plan->job->request.source, &plan->first);
    plan->filling->target.conda = conda;
    return conda ? NULL : lacks_tool("conda");
}

/* uv is far quicker with saved packages, so a saved one is worth having even where pip would do. */
static void find_uv(EnvironmentPlan *plan)
{
    Filling *filling = plan->filling;
    filling->uv = find_tool("uv");
    if (!filling->uv && wants(filling, false))
        filling->uv = saved_tool(&plan->saved, "uv", &plan->first);
}

/* For an environment that has no pip, and is to get none. */
static Error get_uv(EnvironmentPlan *plan)
{
    Filling *filling = plan->filling;
    if (!filling->uv && !is_offline(plan))
        filling->uv = need_tool("uv", &plan->job->request.source, &plan->first);
    filling->target.uv = filling->uv;
    return filling->uv ? NULL : lacks_tool("uv");
}

static void add_commands(CommandList *commands, CommandList more)
{
    FOR_EACH (const StrList, argv, more)
        *LIST_ADD(*commands) = *argv;
}

static void add_step(const EnvironmentPlan *plan, Step step, Steps *steps)
{
    strlist_extend(&step.description, plan->filling->notes);
    note_misfit(&plan->job->request.constraints, plan->filling, &step);
    FOR_EACH (const Step, first, plan->first)
        *LIST_ADD(*steps) = *first;
    *LIST_ADD(*steps) = step;
}

/* A new environment */

static Error plan_conda(EnvironmentPlan *plan, EnvironmentWork *work)
{
    Filling *filling = plan->filling;
    Error error = get_conda(plan);
    if (error || (wants(filling, false) && !wants_pip(filling) && (error = get_uv(plan))))
        return error;
    choose_sources(plan->job, plan->environment, &plan->saved, filling);
    CommandList commands = filling_commands(filling, true);
    if (commands.count == 0)
        return filling->wanted.items[0].cause;
    work->is_of_conda = true;
    work->making = commands.items[0];
    work->make = (PackageWork){filling_run_conda, filling};
    add_commands(&work->filling, (CommandList){commands.items + 1, commands.count - 1});
    return NULL;
}

/* One that is here, or that an earlier part has brought. It need not be able to give a venv pip. */
static const char *python_at_hand(const EnvironmentPlan *plan)
{
    const char *name = str_format("python%s", plan->environment->python);
    const char *python =
        str_or(os_find_program(name, SYSTEM_PATH), python_for_venvs(plan->environment->python));
    FOR_EACH (const InventoryEnvironment, other, plan->job->profile->inventory.environments) {
        const char *root = restored_environment_folder(plan->job, other);
        if (!python && other->kind == ENV_CONDA)
            python = os_find_program(name, path_join(root, "bin"));
    }
    return python;
}

typedef struct {
    const char *archive, *folder;
    StrList argv;
} SavedPython;

static Error unpack_python(void *context)
{
    SavedPython *python = context;
    Error error = saved_file_check(python->archive);
    if (error || (error = cannot_make(python->folder, folder_make_all(python->folder))))
        return error;
    return run_tool(python->argv, STRLIST("TAR_OPTIONS"));
}

static const char *plan_saved_python(const EnvironmentPlan *plan, EnvironmentWork *work)
{
    const SavedPackage *saved = saved_package(plan->saved.tools, "python");
    if (!saved)
        return NULL;
    SavedPython python = {saved->file, path_join(plan->root, INNER_PYTHON), {0}};
    work->making = python.argv = STRLIST("tar", "--extract", "--force-local", "--no-same-owner",
                                         "--file", python.archive, "--directory", python.folder);
    work->make = (PackageWork){unpack_python, mem_copy(&python, sizeof python)};
    return str_format("%s/bin/python%s", python.folder, plan->environment->python);
}

static bool has_saved_pip(const EnvironmentPlan *plan)
{
    FOR_EACH (const Wanted, wanted, plan->filling->wanted) {
        const SavedPackage *saved = saved_package(plan->saved.packages, wanted->package.pin);
        if (saved && str_eq(wanted->package.name, "pip"))
            return !saved_file_check(saved->file);
    }
    return false;
}

/* Saved packages need only a bare Python, since pip is among them. A fresh Ubuntu has no more. */
static bool plan_bare_venv(EnvironmentPlan *plan, EnvironmentWork *work)
{
    Filling *filling = plan->filling;
    bool has_pip = has_saved_pip(plan);
    if (plan->saved.packages.count + plan->saved.tools.count == 0 || (!has_pip && !filling->uv))
        return false;
    const char *at_hand = python_at_hand(plan);
    const char *python = at_hand ? at_hand : plan_saved_python(plan, work);
    if (!python)
        return false;
    if (plan->environment->kind == ENV_UV || !has_pip)
        filling->target.uv = filling->uv;
    *(at_hand ? &work->making : LIST_ADD(work->readying)) =
        bare_venv_command(&filling->target, python);
    return true;
}

static Error plan_venv(EnvironmentPlan *plan, EnvironmentWork *work)
{
    Filling *filling = plan->filling;
    if (!plan_bare_venv(plan, work)) {
        Blueprint blueprint = {.root = plan->root,
                               .python = plan->environment->python,
                               .source = &plan->job->request.source,
                               .prefers_venv = plan->environment->kind != ENV_UV || !filling->uv};
        Build build = {0};
        Error error = builder_plan_new(&blueprint, &build);
        if (error)
            return error;
        FOR_EACH (const Step, step, build.first)
            *LIST_ADD(plan->first) = *step;
        *work = build.work;
        filling->target = build.target;
    }
    choose_sources(plan->job, plan->environment, &plan->saved, filling);
    return NULL;
}

static void note_manager(const EnvironmentPlan *plan)
{
    ProjectManager manager = plan->environment->manager;
    const char *name = project_manager_names[manager];
    if (manager != MANAGER_NONE && !find_tool(str_lower(name)) &&
        !(manager == MANAGER_UV && plan->filling->uv))
        strlist_add(&plan->job->notes,
                    str_format(TR("%s manages %s and is not installed. The environment works "
                                  "without it."),
                               name, plan->environment->folder));
}

static Error plan_new(EnvironmentPlan *plan, Steps *steps)
{
    const InventoryEnvironment *environment = plan->environment;
    Filling *filling = plan->filling;
    const InventoryCheckout *checkout =
        awaited_checkout(plan->job, folder_for_any_user(plan->root));
    if (checkout)
        return str_format(TR("It waits for the checkout %s, since git clone takes no folder with "
                             "something in it."),
                          checkout->folder);
    if (!environment_may_go(plan->root))
        return str_format(TR("%s is not empty, and is no environment. Move it away, and run this "
                             "again."),
                          plan->root);
    ProfilePackages packages = profile_packages(environment);
    FOR_EACH (const ProfilePackage, package, packages)
        LIST_ADD(filling->wanted)->package = *package;
    filling->is_new = true;
    find_uv(plan);
    EnvironmentWork work = {0};
    Error error = wants(filling, true) ? plan_conda(plan, &work) : plan_venv(plan, &work);
    if (error)
        return error;
    add_commands(&work.filling, filling_commands(filling, false));
    work.fill = (PackageWork){filling_run_pip, filling};
    work.waits_its_turn = plan->first.count > 0;
    work.settings = restored_settings(plan);
    add_step(plan, environment_step(plan->root, environment->python, work), steps);
    note_manager(plan);
    return NULL;
}

/* One that is there */

static bool share_files(const char *a, const char *b)
{
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        if (texts_have(descriptor->distributions, a) && texts_have(descriptor->distributions, b))
            return true;
    const KnownPackage *known = known_package_of(a);
    return known && known == known_package_of(b) && !patterns_match(known->parts, a) &&
           !patterns_match(known->parts, b);
}

/* Returns the package that this one would overwrite, or NULL. */
static const char *in_its_place(const ProfilePackage *package, ProfilePackages recorded,
                                const PresentPackages *present)
{
    if (present_version(present->of_python, package->name) &&
        !present_version(present->of_conda, package->name))
        return package->name;
    FOR_EACH (const char *, pin, present->of_python) {
        const char *name = str_until(*pin, "=");
        bool is_twin = share_files(package->name, name);
        for (size_t i = 0; is_twin && i < recorded.count; i++)
            is_twin = !str_eq(recorded.items[i].name, name);
        if (is_twin)
            return name;
    }
    return NULL;
}

typedef struct {
    const char *root;
    PresentPackages before;
} Keeping;

static void add_lost(StrList *lost, StrList before, StrList after)
{
    FOR_EACH (const char *, pin, before)
        if (!str_starts(*pin, "pip==") && !str_eq(strlist_find_start(after, *pin), *pin))
            strlist_add(lost, *pin);
}

static Error has_lost_none(void *context)
{
    const Keeping *keeping = context;
    PresentPackages after = present_packages(keeping->root);
    StrList lost = {0};
    add_lost(&lost, keeping->before.of_conda, after.of_conda);
    add_lost(&lost, keeping->before.of_python, after.of_python);
    return lost.count > 0 ? str_format(TR("The missing packages would have replaced these: %s."),
                                       str_join(lost, ", "))
                          : NULL;
}

/* A change that adds nothing is not worth an entry in the journal. */
static Error add_missing(void *context)
{
    Filling *filling = context;
    Error error = filling_run_conda(filling);
    if (error || (error = filling_run_pip(filling)))
        return error;
    FOR_EACH (const Wanted, wanted, filling->wanted)
        if (wanted->is_done)
            return NULL;
    return TR("None of the missing packages could be had.");
}

static Error plan_missing(EnvironmentPlan *plan, ProfilePackages missing, Steps *steps)
{
    Filling *filling = plan->filling;
    Environment found = environment_at(plan->root);
    Keeping keeping = {plan->root, present_packages(plan->root)};
    ProfilePackages recorded = profile_packages(plan->environment);
    FOR_EACH (const ProfilePackage, package, missing) {
        Wanted *wanted = LIST_ADD(filling->wanted);
        const char *other = in_its_place(package, recorded, &keeping.before);
        wanted->package = *package;
        if (package->is_conda && found.kind != ENV_CONDA)
            wanted->cause = TR("Only conda has it, and the environment there is not conda's. Move "
                               "that away, and run this again.");
        else if (other)
            wanted->cause = str_format(TR("It would overwrite the %s that is there. Remove that, "
                                          "and run this again."),
                                       other);
    }
    filling->python_version = found.python_version;
    find_uv(plan);
    Error error = wants(filling, true) ? get_conda(plan) : NULL;
    if (found.kind == ENV_UV)
        filling->target.uv = filling->uv;
    if (!error && wants(filling, false) && !present_version(keeping.before.of_python, "pip"))
        error = get_uv(plan);
    if (error)
        return error;
    choose_sources(plan->job, plan->environment, &plan->saved, filling);
    CommandList commands = filling_commands(filling, true);
    add_commands(&commands, filling_commands(filling, false));
    Steps added = {0};
    if (commands.count == 0 || (error = packages_add_step(plan->root, commands, &added)))
        return error;
    added.items[0].context = mem_copy(&(PackageWork){add_missing, filling}, sizeof(PackageWork));
    added.items[0].description = STRLIST(TR("The packages that are there stay as they are."));
    add_step(plan, added.items[0], steps);
    plan->job->goal = (Goal){.measure = has_lost_none,
                             .context = mem_copy(&keeping, sizeof keeping),
                             .takes_back = true};
    return NULL;
}

/* A variable that its activation sets by now stays. */
static Error plan_missing_settings(const EnvironmentPlan *plan, Steps *steps)
{
    Environment found = environment_at(plan->root);
    StrList recorded = restored_settings(plan);
    if (recorded.count == 0 || !found.root || !environment_takes_settings(&found))
        return NULL;
    StrList present = shell_settings_of_environment(&found);
    StrList missing = {0};
    strlist_sort(&present);
    FOR_EACH (const char *, setting, recorded)
        if (!strlist_find_start(present, str_format("%s=", str_until(*setting, "="))))
            strlist_add(&missing, *setting);
    return missing.count > 0 ? shell_settings_for_environment(steps, &found, missing) : NULL;
}

Error restore_environment(Restoring *job, const void *item, Steps *steps)
{
    const InventoryEnvironment *environment = item;
    const char *root = restored_environment_folder(job, environment);
    EnvironmentPlan plan = {.job = job,
                            .environment = environment,
                            .root = root,
                            .saved = find_saved_packages(job, environment),
                            .filling = mem_alloc(sizeof(Filling))};
    *plan.filling = (Filling){.target = {.root = root,
                                         .python = path_join(root, "bin/python"),
                                         .sources = source_of_packages(&job->request.source)},
                              .python_version = environment->python,
                              .allows_pypi = strlist_has_nocase(job->allowed, "pypi")};
    outcome_of(job, item)->filling = plan.filling;
    const InventoryEnvironment *now = environment_as_it_is(job, environment);
    if (!now)
        return plan_new(&plan, steps);
    ProfilePackages missing = environment_shortfall(environment, now).missing;
    Error error = missing.count > 0 ? plan_missing(&plan, missing, steps) : NULL;
    return error ? error : plan_missing_settings(&plan, steps);
}
