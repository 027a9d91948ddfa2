#include "shared/tree/uninstall.h"

#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/tree/leftovers.h"
#include "shared/tree/own_side.h"
#include "shared/tree/staging.h"
#include "shared/tree/tree.h"

/* It has no files, and stands for the change that has set another part aside. */
#define UNINSTALLED_PART "uninstalled"

/* It takes the id of the first install, so that a record tells whether this very toolkit is back.
 */
Step uninstall_step(const char *root, const Record *record)
{
    Step step = {.kind = STEP_UNINSTALL,
                 .as_root = os_needs_root(root),
                 .path = root,
                 .id = record->parts.items[0].change};
    FOR_EACH (const RecordedPart, part, record->parts)
        if (str_empty(part->replaced_by) && part->files.count > 0)
            strlist_add(&step.keys, str_format("%s=%s", part->name, part->version));
    return step;
}

Step uninstall_part_step(const char *root, const RecordedPart *part)
{
    return (Step){.kind = STEP_UNINSTALL_PART,
                  .as_root = os_needs_root(root),
                  .path = root,
                  .before.exists = true,
                  .keys = STRLIST(str_format("%s=%s", part->name, part->version)),
                  .id = random_id()};
}

const char *uninstall_kept_folder(const Step *step)
{
    if (step->kind == STEP_UNINSTALL_PART)
        return set_aside_folder(step->path, step->id);
    return path_join(path_parent(step->path),
                     str_format(".%s.uninstalled-%s", path_name(step->path), path_name(step->id)));
}

static const char *identity_of(RecordedFile file)
{
    return str_format("%lld %lld %s", file.size, file.stamp, file.path);
}

StrList files_of_user(const char *root, const Record *record)
{
    json_t *installed = json_object();
    FOR_EACH (const RecordedPart, part, record->parts)
        FOR_EACH (const RecordedFile, file, part->files)
            json_object_set_new_nocheck(installed, identity_of(*file), json_true());
    StrList of_user = {0};
    StrList files = files_below(root);
    FOR_EACH (const char *, path, files) {
        RecordedFile file = record_file(root, *path);
        /* What an install has set aside may be either's. */
        file.path = str_or(str_behind(str_after(*path, OWN_FOLDER "/replaced/"), "/"), *path);
        if (!json_object_get(installed, identity_of(file)) && !str_eq(*path, RECORD_FILE) &&
            !is_cache_of_python(*path))
            strlist_add(&of_user, *path);
    }
    return of_user;
}

/* Keeps only the listed files of a staging tree, or only the others. */
static Error thin_out(const char *tree, StrList listed, bool keeps_listed)
{
    strlist_sort(&listed);
    StrList files = files_below(tree);
    FOR_EACH (const char *, file, files) {
        const char *path = path_join(tree, *file);
        bool is_listed = str_eq(strlist_find_start(listed, *file), *file);
        OsResult result = is_listed == keeps_listed ? os_result(OS_OK) : os_remove_file(path);
        if (result.code)
            return cannot_remove(path, result);
    }
    return remove_empty_folders(tree);
}

/* The kept folder is whole before the toolkit changes. */
static Error part_from_user(const Staging *staging, const Record *record, StrList of_user,
                            const char *kept)
{
    Error error = NULL;
    if ((error = staging_open(staging)) || (error = staging_fill(staging)) ||
        (error = thin_out(staging->tree, of_user, false)) ||
        (error = record_write(staging->tree, record)) ||
        (error = cannot_write(kept, os_rename(staging->tree, kept))))
        return error;
    if ((error = staging_fill(staging)) || (error = thin_out(staging->tree, of_user, true)) ||
        (error = folder_mark_vacated(staging->tree)))
        return error;
    return staging_swap(staging);
}

Error uninstall_commit(const Step *step)
{
    Staging staging = staging_of(step->path);
    const char *kept = uninstall_kept_folder(step);
    Record record;
    Error error = uninstall_tidy(step);
    if (error || (error = record_read(step->path, &record)))
        return error;
    StrList of_user = files_of_user(step->path, &record);
    if ((error = read_error_since(staging.read_errors_before)))
        return error;
    if (!record_has_change(&record, step->id))
        return str_format(TR("%s has got other files in the meantime."), step->path);
    if (of_user.count > 0)
        return part_from_user(&staging, &record, of_user, kept);
    error = side_refuse_files_in_use(step->path);
    return error ? error : cannot_remove(step->path, os_rename(step->path, kept));
}

static bool is_in_place(const Step *step)
{
    Record record;
    return !record_read(step->path, &record) && record_has_change(&record, step->id);
}

Error uninstall_plan_undo(Step *undo, StrList *kept)
{
    (void)kept;
    const char *folder = uninstall_kept_folder(undo);
    bool is_back = undo->kind == STEP_UNINSTALL ? is_in_place(undo) : tree_is_done(undo);
    if (is_back || folder_exists(folder))
        return side_refuse_files_in_use(undo->path);
    return str_format(TR("The uninstalled files were kept in %s, which is gone. Install them "
                         "again, or pass over this change with wslcuda undo --skip."),
                      folder);
}

Error uninstall_take_back(const Step *step)
{
    Staging staging = staging_of(step->path);
    const char *kept = uninstall_kept_folder(step);
    Error error = staging_tidy(&staging);
    if (error || is_in_place(step))
        return error;
    if (record_exists(step->path))
        return str_format(TR("%s has got other files in the meantime."), step->path);
    bool is_absent = !file_exists(step->path);
    if ((error = read_error_since(staging.read_errors_before)))
        return error;
    if (is_absent)
        return cannot_write(step->path, os_rename(kept, step->path));
    if ((error = staging_open(&staging)) || (error = staging_fill(&staging)) ||
        (error = folder_unmark(staging.tree)))
        return error;
    /* Links to the kept files, which stay whole until the swap. A file of the user's wins. */
    const char *links = path_join(staging.work, "kept");
    error = side_copy_as_links(kept, links);
    StrList files = files_below(links);
    FOR_EACH (const char *, file, files)
        error = error ? error : file_put_back(links, staging.tree, *file);
    if (error || (error = staging_swap(&staging)))
        return error;
    return cannot_remove(kept, os_rename(kept, path_join(staging.work, "spare")));
}

bool uninstall_is_done(const Step *step)
{
    if (step->takes_back)
        return is_in_place(step);
    return !record_exists(step->path) && folder_exists(uninstall_kept_folder(step));
}

/* While the toolkit is in place, the kept folder is only a second copy of it. */
static bool has_spare_copy(const Step *step)
{
    return file_exists(uninstall_kept_folder(step)) && is_in_place(step);
}

bool uninstall_has_leftovers(const Step *step)
{
    return tree_has_leftovers(step) || has_spare_copy(step);
}

Error uninstall_tidy(const Step *step)
{
    Error error = tree_tidy(step);
    if (error || !has_spare_copy(step))
        return error;
    const char *kept = uninstall_kept_folder(step);
    return cannot_remove(kept, os_remove_tree(kept));
}

Error uninstall_part_commit(const Step *step)
{
    Staging staging = staging_of(step->path);
    Record record;
    Error error = staging_open(&staging);
    if (error || (error = record_read(step->path, &record)) || (error = staging_fill(&staging)))
        return error;
    const char *key = str_join(step->keys, "");
    RecordedPart *part = record_find(&record, str_until(key, "="));
    if (!part)
        return str_format(TR("%s has got other files in the meantime."), step->path);
    part->replaced_by = step->id;
    const char *aside = set_aside_folder(staging.tree, step->id);
    FOR_EACH (const RecordedFile, file, part->files)
        if (!error && record_condition(staging.tree, file) == FILE_AS_RECORDED)
            error = file_put_back(staging.tree, aside, file->path);
    *LIST_ADD(record.parts) =
        (RecordedPart){.name = UNINSTALLED_PART, .version = key, .change = step->id};
    if (error || (error = record_write(staging.tree, &record)) ||
        (error = remove_empty_folders(staging.tree)))
        return error;
    return staging_swap(&staging);
}
