/* Takes back a new environment. One that the user has put packages into stays in working order, and
 * loses only those of wslcuda's packages that nothing later needs. */
#include "shared/packages/environment.h"

#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/packages/change.h"
#include "shared/tree/tree.h"

static bool is_in_use(const Step *step, const Record *record, const Installed *now)
{
    StrList remains = tree_remains(step, record);
    FOR_EACH (const char *, file, remains)
        if (installed_site_entry(now, *file) || installed_owner(now, *file))
            return true;
    return false;
}

static bool is_of_bare_environment(const InstalledPackage *package)
{
    return package->from_conda || strlist_has(STRLIST("pip", "setuptools", "wheel"), package->name);
}

/* The record knows files alone, so the packages are told by their own records. */
static PackageChange packages_made(const Installed *now, RecordedFiles files)
{
    Index recorded = {0};
    ChangedPackage gone = {0};
    for (size_t i = 0; i < files.count; i++) {
        index_put(&recorded, files.items[i].path, i);
        /* An undo that was stopped may have left their folders. */
        if (record_condition(now->root, &files.items[i]) == FILE_GONE)
            *LIST_ADD(gone.added) = files.items[i];
    }
    PackageChange change = {0};
    *LIST_ADD(change.packages) = gone;
    FOR_EACH (const InstalledPackage, package, now->packages) {
        if (index_find(&recorded, package->records.items[0]) == INDEX_NONE)
            continue;
        strlist_extend(&change.records, package->records);
        if (is_of_bare_environment(package))
            continue;
        ChangedPackage *made = LIST_ADD(change.packages);
        *made = (ChangedPackage){.name = package->name, .new_version = package->version};
        FOR_EACH (const char *, file, package->files)
            if (index_find(&recorded, *file) != INDEX_NONE)
                *LIST_ADD(made->added) = files.items[index_find(&recorded, *file)];
    }
    return change;
}

/* Gives no change if the whole environment goes. */
static Error plan_for_packages(const Step *step, PackageUndo *undo)
{
    size_t read_errors_before = read_error_count();
    Record record;
    *undo = (PackageUndo){0};
    Error error = record_read(step->path, &record);
    const RecordedPart *part = error ? NULL : record_find(&record, "python");
    if (!part || !str_eq(part->change, step->id))
        return error;
    Installed now = installed_read(step->path);
    if (is_in_use(step, &record, &now)) {
        PackageChange change = packages_made(&now, part->files);
        *undo = package_undo_plan(step->path, NULL, mem_copy(&change, sizeof change));
    }
    return read_error_since(read_errors_before);
}

Error environment_plan_undo(Step *undo, StrList *kept)
{
    PackageUndo packages;
    Error error = plan_for_packages(undo, &packages);
    if (error || !packages.change)
        return error ? error : tree_plan_undo(undo, kept);
    strlist_add(kept, str_format(TR("The environment %s stays, since you have added or changed "
                                    "packages in it."),
                                 undo->path));
    package_undo_tell_what_stays(&packages, kept);
    undo->description = package_undo_describe(&packages);
    return NULL;
}

Error environment_take_back(const Step *step)
{
    PackageUndo packages;
    Error error = plan_for_packages(step, &packages);
    if (error || !packages.change)
        return error ? error : tree_take_back(step);
    if ((error = snapshot_refuse_files_in_use(step->path)) ||
        (error = package_undo_apply(&packages)) || (error = folder_mark_vacated(step->path)))
        return error;
    return record_write(step->path, &(Record){0});
}
