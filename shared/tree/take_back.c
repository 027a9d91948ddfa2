/* Removes what one step put into a folder, as far as it is unchanged. */
#include "shared/tree/tree.h"

#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/tree/leftovers.h"
#include "shared/tree/own_side.h"
#include "shared/tree/staging.h"

enum { MOST_NAMED = 3 };

const char *remains_text(const char *root, StrList paths)
{
    const char *named =
        str_join((StrList){paths.items, paths.count < MOST_NAMED ? paths.count : MOST_NAMED}, ", ");
    if (paths.count > MOST_NAMED)
        named = str_format(TR("%s and %zu more"), named, paths.count - MOST_NAMED);
    return str_format(TR("In %s these were changed or added since, and stay: %s."), root, named);
}

StrList tree_remains(const Step *step, const Record *record)
{
    json_t *recorded = json_object();
    StrList remaining = {0};
    FOR_EACH (const RecordedPart, part, record->parts) {
        FOR_EACH (const RecordedFile, file, part->files) {
            json_object_set_new_nocheck(recorded, file->path, json_true());
            if (str_eq(part->change, step->id) && str_empty(part->replaced_by) &&
                record_condition(step->path, file) == FILE_CHANGED)
                strlist_add(&remaining, file->path);
        }
    }
    StrList files = files_below(step->path);
    FOR_EACH (const char *, file, files)
        if (!json_object_get(recorded, *file) && !str_starts(*file, OWN_FOLDER "/") &&
            !is_cache_of_python(*file))
            strlist_add(&remaining, *file);
    return remaining;
}

Error tree_plan_undo(Step *undo, StrList *kept)
{
    Record record;
    Error error = record_read(undo->path, &record);
    if (error)
        return error;
    StrList remains = tree_remains(undo, &record);
    if (remains.count > 0)
        strlist_add(kept, remains_text(undo->path, remains));
    /* It would stop the step as well, but only after the steps before it. */
    return side_refuse_files_in_use(undo->path);
}

Error remove_empty_folders(const char *folder)
{
    StrList names = os_subfolder_names(folder);
    Error error = NULL;
    FOR_EACH (const char *, name, names) {
        const char *path = path_join(folder, *name);
        if (error || os_link_target(path) || !folder_exists(path))
            continue;
        if (!(error = remove_empty_folders(path)) && folder_names(path).count == 0)
            error = cannot_remove(path, os_remove_folder(path));
    }
    return error;
}

static Error remove_part(const char *root, const RecordedPart *part)
{
    FOR_EACH (const RecordedFile, file, part->files) {
        const char *path = path_join(root, file->path);
        OsResult result = record_condition(root, file) == FILE_AS_RECORDED ? os_remove_file(path)
                                                                           : os_result(OS_OK);
        if (result.code)
            return cannot_remove(path, result);
    }
    return NULL;
}

static Error put_back(const char *root, const char *change)
{
    const char *aside = set_aside_folder(root, change);
    StrList files = files_below(aside);
    Error error = NULL;
    FOR_EACH (const char *, file, files)
        error = error ? error : file_put_back(aside, root, *file);
    return error;
}

static bool goes(const RecordedPart *part, const char *change)
{
    return str_eq(part->change, change) && str_empty(part->replaced_by);
}

/* The record goes last, so that this can be run again. */
static Error take_out(const char *root, const Record *record, const char *change,
                      size_t read_errors_before)
{
    Record rest = {0};
    Error error = NULL;
    FOR_EACH (const RecordedPart, part, record->parts) {
        if (goes(part, change)) {
            error = error ? error : remove_part(root, part);
            continue;
        }
        RecordedPart *kept = LIST_ADD(rest.parts);
        *kept = *part;
        kept->replaced_by = str_eq(part->replaced_by, change) ? NULL : part->replaced_by;
    }
    if (error || (error = put_back(root, change)))
        return error;
    StrList files = rest.parts.count == 0 ? files_below(root) : (StrList){0};
    bool is_in_use = false;
    FOR_EACH (const char *, file, files) {
        if (is_cache_of_python(*file))
            os_remove_file(path_join(root, *file));
        else
            is_in_use |= !str_eq(*file, RECORD_FILE);
    }
    if ((error = read_error_since(read_errors_before)) ||
        (is_in_use && (error = folder_mark_vacated(root))) || (error = record_write(root, &rest)))
        return error;
    return remove_empty_folders(root);
}

static bool leaves_nothing(const Step *step, const Record *record)
{
    FOR_EACH (const RecordedPart, part, record->parts)
        if (!goes(part, step->id))
            return false;
    return !step->before.exists && !os_link_target(step->path) &&
           tree_remains(step, record).count == 0 &&
           files_below(path_join(step->path, OWN_FOLDER)).count == 1;
}

Error tree_take_back(const Step *step)
{
    Staging staging = staging_of(step->path);
    Record record;
    Error error = record_read(step->path, &record);
    if (error || !record_has_change(&record, step->id))
        return error;
    if (leaves_nothing(step, &record))
        return staging_remove_folder(&staging);
    if ((error = staging_open(&staging)))
        return error;
    /* Files of another account, or a mount, allow no staging copy, and must not stop an undo for
     * ever. */
    bool is_staged = !staging_fill(&staging);
    if ((error = read_error_since(staging.read_errors_before)) ||
        (!is_staged && (error = staging_tidy(&staging))))
        return error;
    error = take_out(is_staged ? staging.tree : staging.folder, &record, step->id,
                     staging.read_errors_before);
    return error || !is_staged ? error : staging_swap(&staging);
}
