#include "shared/packages/step.h"

#include "shared/base/size.h"
#include "shared/indexes/uv_indexes.h"
#include "shared/os/console.h"
#include "shared/os/ctrl_c.h"
#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/os/working_files.h"
#include "shared/packages/change.h"
#include "shared/packages/own_side.h"
#include "shared/plan/package_commands.h"
#include "shared/tools/tools.h"
#include "shared/tree/folder_steps.h"
#include "shared/tree/tree.h"

#include <signal.h>

/* The tools would move a loaded DLL aside and then fail to delete it, halfway through. */
static Error refuse_files_in_use(Step *step)
{
    return snapshot_refuse_files_in_use(step->path);
}

Error packages_add_step(const char *root, CommandList commands, Steps *steps)
{
    Error error = side_refuse_environment(root);
    if (error)
        return error;
    *LIST_ADD(*steps) = (Step){
        .kind = STEP_PACKAGES,
        .path = root,
        .id = random_id(),
        .commands = commands,
        .prepare = refuse_files_in_use,
        .description = STRLIST(TR("What this replaces is kept, so that undo needs no network."))};
    return NULL;
}

static StrList variables_for(StrList command)
{
    /* pip would else take the user's own site-packages for the environment's, and change them. */
    StrList variables = STRLIST("VIRTUAL_ENV", "PYTHONPATH", "PYTHONNOUSERSITE=1");
    strlist_extend(&variables, uv_variables_for(command));
    strlist_extend(&variables, side_variables_for(command));
    return variables;
}

Error packages_run_commands(CommandList commands)
{
    ctrl_c_catch();
    Error error = NULL;
    for (size_t i = 0; i < commands.count && !error && !ctrl_c_was_pressed(); i++) {
        error = run_tool(commands.items[i], variables_for(commands.items[i]));
        if (error && command_upgrades_pip(commands.items[i])) {
            print_error("%s", TR("A newer pip cannot be had, so the present one goes on."));
            error = NULL;
        }
    }
    ctrl_c_release();
    return ctrl_c_was_pressed() ? TR("Interrupted.") : error;
}

static bool is_on_record(const Step *step)
{
    return file_exists(package_change_path(step->path, step->id));
}

static const char *aside_of(const Step *step)
{
    return set_aside_folder(step->path, step->id);
}

static Error remove_if_there(const char *path)
{
    OsResult result = os_remove_tree(path);
    return result.code == OS_NOT_FOUND ? NULL : cannot_remove(path, result);
}

/* The record goes last, since without it the snapshot would pass for a killed run's. */
static Error forget(const Step *step, bool keeps_replaced)
{
    const char *aside = aside_of(step);
    const char *kept = str_format("%s-kept", aside);
    OsResult result = keeps_replaced ? os_rename(aside, kept) : os_remove_tree(aside);
    if (result.code && result.code != OS_NOT_FOUND)
        return cannot_remove(aside, result);
    if (keeps_replaced && !result.code)
        print_error(TR("The earlier files of the packages that stay are in %s."), kept);
    return remove_if_there(package_change_path(step->path, step->id));
}

static Error undo_change(const Step *step, const PackageChange *change)
{
    size_t read_errors_before = read_error_count();
    PackageUndo undo = package_undo_plan(step->path, aside_of(step), change);
    Error error = read_error_since(read_errors_before);
    if (error || (error = package_undo_apply(&undo)))
        return error;
    bool keeps_replaced = false;
    FOR_EACH (const ChangedPackage, package, change->packages)
        keeps_replaced |= strlist_has(undo.staying, package->name) && package->replaced.count > 0;
    return forget(step, keeps_replaced);
}

static void tell_what_is_kept(const Step *step, const PackageChange *change)
{
    enum { WORTH_TELLING = 100 << 20 };
    long long size = 0;
    FOR_EACH (const ChangedPackage, package, change->packages) {
        FOR_EACH (const RecordedFile, file, package->replaced)
            size += file->size;
    }
    if (size >= WORTH_TELLING)
        print_wrapped(0,
                      str_format(TR("The earlier packages take %s in %s. Delete that folder when "
                                    "you no longer want to go back."),
                                 size_text(size), aside_of(step)));
}

/* On a full disk there is room for no record before the new files are gone. */
static Error roll_back(const Step *step, const PackageChange *change, Error cause)
{
    Error error = snapshot_trim(step->path, step->id, change);
    if (!error)
        error = undo_change(step, change);
    if (error)
        package_change_write(step->path, step->id, change);
    return str_format("%s %s", cause, str_or(error, TR("The earlier packages are as they were.")));
}

Error packages_change(const Step *step)
{
    Error error = remove_if_there(path_join(step->path, SNAPSHOT_DRAFT));
    if (error || (error = snapshot_take(step->path, step->id)))
        return error;
    const PackageWork *work = step->context;
    Error failure = work ? work->run(work->context) : packages_run_commands(step->commands);
    os_remove_tree(path_join(step->path, DOWNLOADS_FOLDER));
    PackageChange change;
    if ((error = snapshot_compare(step->path, step->id, false, &change)))
        return error;
    if (!failure) {
        if (!(error = package_change_write(step->path, step->id, &change)))
            tell_what_is_kept(step, &change);
        return error;
    }
    error = roll_back(step, &change, failure);
    if (ctrl_c_was_pressed()) {
        packages_tidy(step);
        print_error("%s", error);
        raise(SIGINT);
    }
    return error;
}

Error packages_plan_undo(Step *undo, StrList *kept)
{
    PackageChange change;
    Error error = package_change_read(undo->path, undo->id, &change);
    if (error || (error = refuse_files_in_use(undo)))
        return error;
    PackageUndo plan = package_undo_plan(undo->path, aside_of(undo), &change);
    if (plan.has_lost_files)
        return str_format(TR("The earlier packages were deleted from %s, so the present ones stay. "
                             "To pass over this change: wslcuda undo --skip"),
                          aside_of(undo));
    package_undo_tell_what_stays(&plan, kept);
    undo->description = package_undo_describe(&plan);
    if (!is_on_record(undo))
        undo->description = STRLIST(TR("Nothing of this change is on record there any more."));
    return NULL;
}

Error packages_take_back(const Step *step)
{
    PackageChange change;
    Error error = package_change_read(step->path, step->id, &change);
    if (error || !is_on_record(step) || (error = snapshot_trim(step->path, step->id, &change)))
        return error;
    return undo_change(step, &change);
}

bool packages_are_done(const Step *step)
{
    return is_on_record(step) != step->takes_back;
}

bool packages_have_leftovers(const Step *step)
{
    return folder_exists(path_join(step->path, OWN_FOLDER));
}

/* It changes no package, since the user may have mended the environment by hand. */
static Error record_stopped_run(const Step *step)
{
    PackageChange change;
    bool is_of_earlier_run = step->commands.count == 0;
    Error error = snapshot_compare(step->path, step->id, is_of_earlier_run, &change);
    if (error)
        return error;
    if (change.packages.count == 0)
        return remove_if_there(aside_of(step));
    if (is_of_earlier_run)
        print_error(
            TR("A change of the packages in %s did not finish. wslcuda undo brings the earlier "
               "ones back."),
            step->path);
    return package_change_write(step->path, step->id, &change);
}

Error packages_tidy(const Step *step)
{
    size_t read_errors_before = read_error_count();
    const char *own = path_join(step->path, OWN_FOLDER);
    StrList litter = temporaries_beside(package_change_path(step->path, step->id));
    strlist_extend(&litter, STRLIST(path_join(step->path, SNAPSHOT_DRAFT),
                                    path_join(step->path, DOWNLOADS_FOLDER)));
    Error error = NULL;
    FOR_EACH (const char *, path, litter)
        error = error ? error : remove_if_there(*path);
    if (!error && !is_on_record(step) && folder_exists(aside_of(step)) &&
        !(error = read_error_since(read_errors_before)))
        error = record_stopped_run(step);
    PackageChange change;
    if (!error && is_on_record(step) &&
        !(error = package_change_read(step->path, step->id, &change)))
        error = snapshot_trim(step->path, step->id, &change);
    if (error || (error = remove_empty_folders(own)))
        return error;
    return folder_names(own).count == 0 ? cannot_remove(own, os_remove_folder(own)) : NULL;
}

const FolderKind packages_kind = {packages_change,   packages_plan_undo,      packages_take_back,
                                  packages_are_done, packages_have_leftovers, packages_tidy};
