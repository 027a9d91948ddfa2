#include "shared/packages/change.h"

#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/packages/own_side.h"
#include "shared/side.h"
#include "shared/tree/own_side.h"

static bool is_of_conda(const char *root)
{
    return folder_exists(path_join(root, "conda-meta"));
}

/* A venv can share its folder with a project, and conda's base holds the other environments. */
static StrList folders_of_packages(const char *root)
{
    bool has_all = is_of_conda(root);
    StrList listed = has_all ? STRLIST("envs", "pkgs", OWN_FOLDER) : side_venv_folders();
    StrList names = os_subfolder_names(root);
    StrList folders = {0};
    FOR_EACH (const char *, name, names)
        if ((side_is_windows ? strlist_has_nocase : strlist_has)(listed, *name) != has_all)
            strlist_add(&folders, *name);
    return folders;
}

static StrList files_of_packages(const char *root)
{
    StrList files = {0};
    StrList folders = folders_of_packages(root);
    FOR_EACH (const char *, folder, folders) {
        StrList below = files_below(path_join(root, *folder));
        FOR_EACH (const char *, file, below)
            strlist_add(&files, path_join(*folder, *file));
    }
    /* On Windows, conda has Python itself and its DLLs at the top. */
    StrList names = side_is_windows && is_of_conda(root) ? folder_names(root) : (StrList){0};
    FOR_EACH (const char *, name, names)
        if (!folder_exists(path_join(root, *name)))
            strlist_add(&files, *name);
    return files;
}

Error snapshot_refuse_files_in_use(const char *root)
{
    StrList folders = is_of_conda(root) ? STRLIST("") : folders_of_packages(root);
    Error error = NULL;
    FOR_EACH (const char *, folder, folders)
        error = error ? error : side_refuse_files_in_use(path_join(root, *folder));
    return error;
}

Error snapshot_take(const char *root, const char *id)
{
    size_t read_errors_before = read_error_count();
    const char *draft = path_join(root, SNAPSHOT_DRAFT);
    Error error = cannot_make(draft, folder_make_all(draft));
    const char *made = NULL;
    StrList files = files_of_packages(root);
    for (size_t i = 0; i < files.count && !error; i++) {
        const char *second = path_join(draft, files.items[i]);
        if (!str_eq(made, path_parent(second))) {
            made = path_parent(second);
            error = cannot_make(made, folder_make_all(made));
        }
        if (!error)
            error = side_keep_file(path_join(root, files.items[i]), second);
    }
    const char *aside = set_aside_folder(root, id);
    if (error || (error = read_error_since(read_errors_before)) ||
        (error = cannot_make(path_parent(aside), folder_make_all(path_parent(aside)))))
        return error;
    return cannot_write(aside, os_rename(draft, aside));
}

typedef struct {
    Installed old, now;
    Index noted; /* The paths that a package has taken. */
} Comparison;

static bool is_untouched(const Comparison *comparison, const char *path)
{
    OsFileInfo old;
    OsFileInfo now;
    return !os_entry_info(path_join(comparison->old.root, path), &old).code &&
           !os_entry_info(path_join(comparison->now.root, path), &now).code &&
           old.size == now.size && old.modified_ns == now.modified_ns;
}

static void note_file(Comparison *comparison, ChangedPackage *package, const char *path)
{
    if (index_find(&comparison->noted, path) != INDEX_NONE || is_untouched(comparison, path))
        return;
    index_put(&comparison->noted, path, 0);
    RecordedFile old = record_file(comparison->old.root, path);
    RecordedFile now = record_file(comparison->now.root, path);
    if (old.size >= 0)
        *LIST_ADD(package->replaced) = old;
    if (now.size >= 0)
        *LIST_ADD(package->added) = now;
}

static bool differs(const Comparison *comparison, const InstalledPackage *package)
{
    FOR_EACH (const char *, record, package->records)
        if (!is_untouched(comparison, *record))
            return true;
    return false;
}

/* What a tool has written below these entries of site-packages before it got to a record. */
static void note_unrecorded(Comparison *comparison, ChangedPackage *package, StrList entries)
{
    FOR_EACH (const char *, entry, entries) {
        StrList files = files_below(path_join(comparison->now.root, *entry));
        FOR_EACH (const char *, file, files)
            if (!installed_owner(&comparison->now, path_join(*entry, *file)))
                note_file(comparison, package, path_join(*entry, *file));
    }
}

static bool is_from_own_file(const Installed *installed, const InstalledPackage *package)
{
    return file_exists(str_format("%s/%s/direct_url.json", installed->root,
                                  path_parent(package->records.items[0])));
}

static ChangedPackage compare_package(Comparison *comparison, const InstalledPackage *old,
                                      const InstalledPackage *now)
{
    ChangedPackage package = {now->name, old ? old->version : "", now->version, {0}, {0}};
    FOR_EACH (const char *, file, now->files)
        note_file(comparison, &package, *file);
    for (size_t i = 0; old && i < old->files.count; i++)
        if (!installed_owner(&comparison->now, old->files.items[i]))
            note_file(comparison, &package, old->files.items[i]);
    return package;
}

static void compare_present(Comparison *comparison, bool is_late, PackageChange *change)
{
    FOR_EACH (const InstalledPackage, now, comparison->now.packages) {
        const InstalledPackage *old = installed_named(&comparison->old, now->name);
        bool is_the_users = false;
        if (differs(comparison, now) || (old && differs(comparison, old))) {
            ChangedPackage package = compare_package(comparison, old, now);
            is_the_users =
                is_late && (package.replaced.count == 0 || is_from_own_file(&comparison->now, now));
            if (is_the_users)
                package.added = (RecordedFiles){0};
            if (package.added.count + package.replaced.count > 0)
                *LIST_ADD(change->packages) = package;
        }
        if (!is_the_users)
            strlist_extend(&change->records, now->records);
    }
}

static void compare_removed(Comparison *comparison, PackageChange *change)
{
    FOR_EACH (const InstalledPackage, old, comparison->old.packages) {
        if (installed_named(&comparison->now, old->name))
            continue;
        ChangedPackage *package = LIST_ADD(change->packages);
        *package = (ChangedPackage){old->name, old->version, "", {0}, {0}};
        StrList entries = {0};
        FOR_EACH (const char *, file, old->files) {
            const char *entry = installed_site_entry(&comparison->old, *file);
            if (entry)
                strlist_add_once(&entries, entry);
            if (!installed_owner(&comparison->now, *file))
                note_file(comparison, package, *file);
        }
        note_unrecorded(comparison, package, entries);
    }
}

/* Whatever else has vanished or was overwritten is kept too. pip parks what it is removing under a
 * name that starts with "~". */
static void compare_rest(Comparison *comparison, PackageChange *change)
{
    ChangedPackage rest = {0};
    StrList files = files_below(comparison->old.root);
    FOR_EACH (const char *, file, files)
        if (index_find(&comparison->noted, *file) == INDEX_NONE && !is_untouched(comparison, *file))
            *LIST_ADD(rest.replaced) = record_file(comparison->old.root, *file);
    FOR_EACH (const char *, site, comparison->now.sites) {
        StrList names = os_subfolder_names(path_join(comparison->now.root, *site));
        FOR_EACH (const char *, name, names)
            if (**name == '~')
                note_unrecorded(comparison, &rest, STRLIST(path_join(*site, *name)));
    }
    if (rest.added.count + rest.replaced.count > 0)
        *LIST_ADD(change->packages) = rest;
}

Error snapshot_compare(const char *root, const char *id, bool is_late, PackageChange *change)
{
    size_t read_errors_before = read_error_count();
    Comparison comparison = {installed_read(set_aside_folder(root, id)), installed_read(root), {0}};
    *change = (PackageChange){0};
    compare_present(&comparison, is_late, change);
    compare_removed(&comparison, change);
    compare_rest(&comparison, change);
    return read_error_since(read_errors_before);
}

Error snapshot_trim(const char *root, const char *id, const PackageChange *change)
{
    const char *aside = set_aside_folder(root, id);
    Index needed = {0};
    FOR_EACH (const ChangedPackage, package, change->packages) {
        FOR_EACH (const RecordedFile, file, package->replaced)
            index_put(&needed, file->path, 0);
    }
    StrList files = files_below(aside);
    Error error = NULL;
    FOR_EACH (const char *, file, files)
        if (!error && index_find(&needed, *file) == INDEX_NONE)
            error = cannot_remove(path_join(aside, *file), os_remove_file(path_join(aside, *file)));
    return error;
}
