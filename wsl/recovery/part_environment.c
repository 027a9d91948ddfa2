#include "wsl/recovery/parts.h"

#include "shared/base/requirement.h"
#include "shared/os/files.h"
#include "shared/recovery/addresses.h"
#include "wsl/install/builder.h"
#include "wsl/os/home.h"
#include "wsl/os/linux.h"
#include "wsl/os/private_addresses.h"
#include "wsl/python/environment.h"
#include "wsl/recovery/recovery.h"

#include <string.h>

static bool is_well_known(const char *address)
{
    return str_starts(address, TORCH_INDEX) || str_starts(address, "https://pypi.org/") ||
           strlist_has(STRLIST("conda-forge", "defaults", "pytorch", "nvidia"), address);
}

static Error add_saved_wheels(Restoring *job, const InventoryEnvironment *environment,
                              StrList *words, StrList *names)
{
    FOR_EACH (const InventoryWheel, wheel, environment->wheels) {
        const char *file = find_saved(job, wheel->name);
        Error error = file ? saved_file_check(file) : NULL;
        if (error)
            return error;
        /* An index may hold another package of the same name, so that is not tried. */
        strlist_add(names, package_name_normalised(str_until(path_name(wheel->name), "-")));
        if (file)
            strlist_add(words, file);
        else
            strlist_add_once(&job->left_out,
                             str_format(TR("%s in %s. It was not saved."), path_name(wheel->name),
                                        environment->folder));
    }
    return NULL;
}

/* An address that the user gives needs no consent. One that the profile holds whole may be secret
 * all the same. */
static Error admit_address(Restoring *job, const char *pin)
{
    const char *address = pin_address(pin);
    const char *shown = address_to_share(address);
    if (job->request.source.is_offline)
        return str_format(TR("%s needs a network. Leave out --offline."), pin_to_share(pin));
    if (address_is_withheld(address))
        return find_whole_address(job, pin_to_share(pin));
    if (!is_well_known(address) &&
        !has_consent(job, "index", str_format(TR("The profile installs packages from %s."), shown)))
        return str_format(
            TR("It installs from %s, which needs a consent of its own: add --allow index."), shown);
    if (!str_eq(shown, address))
        private_address_add(pin_to_share(pin), address);
    return NULL;
}

static void add_option(const char *pin, Recipe *recipe, PipInstall *install)
{
    const char *address = str_behind(pin, " ");
    if (str_starts(pin, "--channel "))
        strlist_add(&recipe->conda_channels, address);
    else if (str_starts(pin, "--index-url "))
        install->index = address;
    else
        strlist_add(&install->extra_indexes, address);
}

static Error add_pins(Restoring *job, StrList pins, StrList passed_over, StrList *packages,
                      StrList *options)
{
    FOR_EACH (const char *, pin, pins) {
        bool is_option = **pin == '-';
        if (strlist_has(passed_over, package_name_normalised(str_until(*pin, "= "))) ||
            (is_option && job->request.source.is_offline))
            continue;
        Error error = pin_address(*pin) ? admit_address(job, *pin) : NULL;
        if (error)
            return error;
        strlist_add(is_option ? options : packages, pin_to_share(*pin));
    }
    return NULL;
}

static Error make_recipe(Restoring *job, const InventoryEnvironment *environment, Recipe *recipe)
{
    private_addresses_forget();
    /* The pins are whole, and may be of packages that disagree with each other. */
    PipInstall install = {.skips_dependencies = true};
    StrList options = {0};
    StrList passed_over =
        job->request.source.is_offline ? STRLIST("pip", "setuptools", "wheel") : STRLIST("pip");
    Error error = add_saved_wheels(job, environment, &install.requirements, &passed_over);
    if (!error)
        error = add_pins(job, environment->pip, passed_over, &install.requirements, &options);
    if (!error)
        error = add_pins(job, environment->conda, (StrList){0}, &recipe->conda_packages, &options);
    FOR_EACH (const char *, option, options)
        add_option(*option, recipe, &install);
    if (install.requirements.count > 0)
        *LIST_ADD(recipe->pip_installs) = install;
    return error;
}

static void note_misfit(const Constraints *constraints, StrList pins, Step *step)
{
    FOR_EACH (const char *, pin, pins) {
        const GpuPackage *descriptor = descriptor_named(str_until(*pin, "="));
        const char *cuda = cuda_of_build_label(str_behind(*pin, "+"));
        if (descriptor && cuda &&
            (!driver_runs(constraints, cuda) || !cuda_serves_gpus(constraints, cuda)))
            strlist_add(&step->description,
                        str_format(TR("%s does not fit this driver and GPU. wslcuda install %s "
                                      "gets a build that does."),
                                   *pin, descriptor->name));
    }
}

/* Returns the path below `now` in place of `then`, or NULL if it did not lie there. */
static const char *moved(const char *path, const char *then, const char *now)
{
    const char *rest = str_empty(then) ? NULL : str_after(path, then);
    return rest && (!*rest || *rest == '/') ? str_format("%s%s", now, rest) : NULL;
}

/* Only folders that the restore fills, so that a profile cannot put any other on a search path. */
static StrList restored_settings(Restoring *job, const InventoryEnvironment *environment,
                                 const char *root)
{
    StrList settings = {0};
    FOR_EACH (const char *, setting, environment->settings) {
        const char *old = setting_folder(*setting);
        const char *folder = str_eq(old, WSL_LIB) ? old : moved(old, environment->folder, root);
        FOR_EACH (const InventoryToolkit, toolkit, job->profile->inventory.toolkits)
            folder =
                str_or(folder, moved(old, toolkit->folder, restored_toolkit_folder(job, toolkit)));
        if (folder)
            strlist_add(&settings, str_format("%s%s", str_between(*setting, old), folder));
        else
            strlist_add_once(&job->left_out,
                             str_format(TR("%s for %s. The profile does not hold that folder."),
                                        *setting, environment->folder));
    }
    return settings;
}

Error restore_environment(Restoring *job, const void *item, Steps *steps)
{
    const InventoryEnvironment *environment = item;
    const char *root = linux_path_of_typed(environment->folder);
    if (environment->kind == ENV_SYSTEM || environment->kind == ENV_PYENV ||
        (!file_exists(root) && needs_root(root)))
        root = str_format("%s/venvs/%s", user_home(), path_name(root));
    if (!environment_may_go(root))
        return environment_at(root).root ? NULL : str_format(TR("%s is not empty."), root);
    Blueprint blueprint = {.root = root,
                           .python = environment->python,
                           .source = &job->request.source,
                           .prefers_venv = environment->kind != ENV_UV};
    Build build = {0};
    Error error = make_recipe(job, environment, &blueprint.recipe);
    if (error || (error = builder_plan_new(&blueprint, &build)))
        return error;
    FOR_EACH (const Step, first, build.first)
        *LIST_ADD(*steps) = *first;
    Step step = builder_step(&blueprint, &build, restored_settings(job, environment, root));
    note_misfit(&job->request.constraints, environment->pip, &step);
    *LIST_ADD(*steps) = step;
    return NULL;
}
