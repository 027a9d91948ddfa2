#include "shared/packages/change.h"

#include "shared/os/files.h"
#include "shared/os/read_errors.h"

static const ChangedPackage *changed_named(const PackageUndo *undo, const char *name)
{
    FOR_EACH (const ChangedPackage, package, undo->change->packages)
        if (str_eq(package->name, name))
            return package;
    return NULL;
}

static bool goes(const PackageUndo *undo, const ChangedPackage *package)
{
    return package && !strlist_has(undo->staying, str_or(package->name, ""));
}

static bool is_kept(const PackageUndo *undo, const RecordedFile *file)
{
    return record_file(undo->aside, file->path).size >= 0;
}

/* The old files that an earlier attempt has put back. */
static Index files_put_back(const PackageUndo *undo, const ChangedPackage *package)
{
    Index paths = {0};
    FOR_EACH (const RecordedFile, file, package->replaced)
        if (!is_kept(undo, file) && record_condition(undo->root, file) == FILE_AS_RECORDED)
            index_put(&paths, file->path, 0);
    return paths;
}

static Index paths_of(RecordedFiles files)
{
    Index paths = {0};
    FOR_EACH (const RecordedFile, file, files)
        index_put(&paths, file->path, 0);
    return paths;
}

static bool has(const Index *paths, const char *path)
{
    return index_find(paths, path) != INDEX_NONE;
}

/* The files that a package other than this one lists. NVIDIA's all have one __init__.py. */
static bool is_shared(const PackageUndo *undo, const ChangedPackage *package, const char *path)
{
    FOR_EACH (const InstalledPackage, other, undo->now.packages)
        if (!str_eq(other->name, package->name) && strlist_has(other->files, path))
            return true;
    return false;
}

static bool user_has_changed(const PackageUndo *undo, const ChangedPackage *package)
{
    Index added = paths_of(package->added);
    Index put_back = files_put_back(undo, package);
    const InstalledPackage *now = installed_named(&undo->now, package->name);
    for (size_t i = 0; now && i < now->records.count; i++) {
        const char *record = now->records.items[i];
        if (!has(&added, record) && !has(&put_back, record) &&
            !strlist_has(undo->change->records, record) &&
            file_exists(path_join(undo->root, record)))
            return true;
    }
    FOR_EACH (const RecordedFile, file, package->added)
        if (!is_cache_of_python(file->path) && !has(&put_back, file->path) &&
            record_condition(undo->root, file) == FILE_CHANGED &&
            !is_shared(undo, package, file->path))
            return true;
    return false;
}

/* Which extras were asked for is not on record, so those of the change's own packages all count. */
static void keep_what_it_needs(PackageUndo *undo, const InstalledPackage *package)
{
    Requirements needs = installed_requirements(&undo->now, package);
    FOR_EACH (const Requirement, need, needs) {
        const ChangedPackage *needed = changed_named(undo, need->name);
        const InstalledPackage *now = installed_named(&undo->now, need->name);
        if (!now || !goes(undo, needed) ||
            (str_contains(need->marker, "extra") && !changed_named(undo, package->name)) ||
            (!str_empty(needed->old_version) &&
             version_satisfies(needed->old_version, need->specifier)))
            continue;
        strlist_add(&undo->staying, need->name);
        keep_what_it_needs(undo, now);
    }
}

static bool is_later(const PackageUndo *undo, const InstalledPackage *package)
{
    const ChangedPackage *changed = changed_named(undo, package->name);
    return changed ? !goes(undo, changed)
                   : !strlist_has(undo->change->records, package->records.items[0]);
}

/* As tensorflow-cpu, whose files are those of a tensorflow that stays. */
static bool has_lost_its_place(const PackageUndo *undo, const ChangedPackage *package)
{
    FOR_EACH (const ChangedPackage, other, undo->change->packages)
        if (!goes(undo, other) && str_empty(other->old_version) && other->replaced.count > 0)
            return str_empty(package->new_version) && !str_empty(package->name);
    return false;
}

PackageUndo package_undo_plan(const char *root, const char *aside, const PackageChange *change)
{
    PackageUndo undo = {
        .root = root, .aside = aside, .change = change, .now = installed_read(root)};
    FOR_EACH (const ChangedPackage, package, change->packages)
        if (!str_empty(package->name) && user_has_changed(&undo, package))
            strlist_add(&undo.staying, package->name);
    FOR_EACH (const InstalledPackage, package, undo.now.packages)
        if (is_later(&undo, package))
            keep_what_it_needs(&undo, package);
    FOR_EACH (const ChangedPackage, package, change->packages) {
        if (has_lost_its_place(&undo, package))
            strlist_add_once(&undo.staying, package->name);
        if (!goes(&undo, package) || str_empty(package->name))
            continue;
        FOR_EACH (const RecordedFile, file, package->replaced)
            undo.has_lost_files |= !is_kept(&undo, file) && !is_cache_of_python(file->path) &&
                                   record_condition(root, file) != FILE_AS_RECORDED;
    }
    return undo;
}

void package_undo_tell_what_stays(const PackageUndo *undo, StrList *kept)
{
    if (undo->staying.count > 0)
        strlist_add(kept, str_format(TR("In %s these stay, since you have changed them or a later "
                                        "package needs them: %s."),
                                     undo->root, str_join(undo->staying, ", ")));
}

StrList package_undo_describe(const PackageUndo *undo)
{
    StrList lines = {0};
    StrList leaving = {0};
    FOR_EACH (const ChangedPackage, package, undo->change->packages) {
        if (!goes(undo, package) || str_empty(package->name))
            continue;
        if (str_empty(package->old_version))
            strlist_add(&leaving, package->name);
        else if (str_empty(package->new_version))
            strlist_add(&lines,
                        str_format(TR("%s %s returns."), package->name, package->old_version));
        else
            strlist_add(&lines, str_format(TR("%s %s returns in place of %s."), package->name,
                                           package->old_version, package->new_version));
    }
    if (leaving.count > 0)
        strlist_add(&lines, str_format(TR("These are removed: %s."), str_join(leaving, ", ")));
    return lines;
}

/* conda's pytorch brings the record of pip's torch, which is then no package of its own. */
static bool came_with_one_that_goes(const PackageUndo *undo, const InstalledPackage *package)
{
    FOR_EACH (const InstalledPackage, other, undo->now.packages)
        if (other->from_conda && goes(undo, changed_named(undo, other->name)) &&
            strlist_has(other->files, package->records.items[0]))
            return true;
    return false;
}

static Index files_of_others(const PackageUndo *undo)
{
    Index paths = {0};
    FOR_EACH (const InstalledPackage, package, undo->now.packages) {
        if (goes(undo, changed_named(undo, package->name)) ||
            (!package->from_conda && came_with_one_that_goes(undo, package)))
            continue;
        FOR_EACH (const char *, file, package->files)
            index_put(&paths, *file, 0);
    }
    return paths;
}

static Error remove_added(const PackageUndo *undo, const ChangedPackage *package,
                          const Index *of_others)
{
    size_t read_errors_before = read_error_count();
    Index put_back = files_put_back(undo, package);
    Index replaced = paths_of(package->replaced);
    /* The package's record comes first in the list, and must go last. */
    for (size_t i = package->added.count; i-- > 0;) {
        const RecordedFile *file = &package->added.items[i];
        if (has(&put_back, file->path) ||
            (has(of_others, file->path) && !has(&replaced, file->path)))
            continue;
        FileCondition condition = record_condition(undo->root, file);
        const char *path = path_join(undo->root, file->path);
        Error error = read_error_since(read_errors_before);
        if (!error && (condition == FILE_AS_RECORDED ||
                       (condition == FILE_CHANGED && is_cache_of_python(file->path))))
            error = cannot_remove(path, os_remove_file(path));
        if (error)
            return error;
    }
    return NULL;
}

/* Python would take a folder with nothing but its cache in it for a package. */
static Error clear_folder(const PackageUndo *undo, const char *folder)
{
    const char *cache = str_format("%s/%s/__pycache__", undo->root, folder);
    StrList names = folder_names(cache);
    FOR_EACH (const char *, name, names) {
        const char *source = str_format("%s/%s.py", path_parent(cache), str_until(*name, "."));
        Error error = NULL;
        if (str_ends(*name, ".pyc") && !file_exists(source))
            error = cannot_remove(cache, os_remove_file(path_join(cache, *name)));
        if (error)
            return error;
    }
    for (folder = path_join(folder, "__pycache__"); *folder && !str_eq_nocase(folder, "include");
         folder = path_parent(folder)) {
        const char *path = path_join(undo->root, folder);
        if (strlist_has(undo->now.sites, folder) || os_link_target(path) ||
            folder_names(path).count > 0)
            break;
        OsResult result = os_remove_folder(path);
        if (result.code && result.code != OS_NOT_FOUND)
            return cannot_remove(path, result);
    }
    return NULL;
}

static Error clear_folders(const PackageUndo *undo, const ChangedPackage *package)
{
    Index cleared = {0};
    Error error = NULL;
    FOR_EACH (const RecordedFile, file, package->added) {
        const char *folder = path_parent(file->path);
        if (!error && *folder && !has(&cleared, folder))
            error = clear_folder(undo, folder);
        index_put(&cleared, folder, 0);
    }
    return error;
}

static Error put_back(const PackageUndo *undo, const ChangedPackage *package)
{
    Error error = NULL;
    FOR_EACH (const RecordedFile, file, package->replaced)
        if (!error && is_kept(undo, file))
            error = file_put_back(undo->aside, undo->root, file->path);
    return error;
}

Error package_undo_apply(const PackageUndo *undo)
{
    size_t read_errors_before = read_error_count();
    Index of_others = files_of_others(undo);
    Error error = NULL;
    FOR_EACH (const ChangedPackage, package, undo->change->packages)
        if (!error && goes(undo, package))
            error = remove_added(undo, package, &of_others);
    FOR_EACH (const ChangedPackage, package, undo->change->packages)
        if (!error && goes(undo, package))
            error = clear_folders(undo, package);
    FOR_EACH (const ChangedPackage, package, undo->change->packages)
        if (!error && goes(undo, package))
            error = put_back(undo, package);
    return error ? error : read_error_since(read_errors_before);
}
