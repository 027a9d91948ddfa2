/* Merges the parts into a staging copy of the prefix, and swaps the two. */
#include "shared/tree/tree.h"

#include "shared/os/files.h"
#include "shared/tree/leftovers.h"
#include "shared/tree/own_side.h"
#include "shared/tree/staging.h"

#include <string.h>

typedef struct {
    const Step *step;
    const char *tree;
    Record record;
    StrList added;
    const char *folder, *real_folder; /* Of the last file, whose neighbours mostly follow it. */
} Merge;

static Error move_file(const char *from, const char *to)
{
    OsResult result = folder_make_all(path_parent(to));
    return cannot_write(to, result.code ? result : os_rename(from, to));
}

static Error set_aside(const Merge *merge, const char *path)
{
    if (record_file(merge->tree, path).size < 0 || strlist_has(merge->added, path))
        return NULL;
    return move_file(path_join(merge->tree, path),
                     path_join(set_aside_folder(merge->tree, merge->step->id), path));
}

static bool has_own_layout(const char *part)
{
    return str_eq(part, RUNFILE_PART) || str_eq(part, LINKS_PART) || str_eq(part, SAVED_PART);
}

/* One of lib and lib64 is the toolkit's, whichever name the archive uses. */
static const char *place_of(const Merge *merge, const char *part, const char *path)
{
    const char *in_lib = str_or(str_after(path, "lib/"), str_after(path, "lib64/"));
    if (has_own_layout(part))
        return path;
    /* nvcc seeks Windows' import libraries only there, and older zips have them one folder up. */
    if (str_ends(in_lib, ".lib") && !strchr(in_lib, '/'))
        return path_join("lib/x64", in_lib);
    if (in_lib)
        return path_join(folder_exists(path_join(merge->tree, "lib64")) ? "lib64" : "lib", in_lib);
    bool is_licence = !strchr(path, '/') && (str_starts(path, "LICENSE") || str_ends(path, ".txt"));
    return is_licence ? str_format("share/licenses/%s/%s", part, path) : path;
}

/* Makes the folder for that place, and follows its links, which must stay in the tree. */
static Error enter_folder_of(Merge *merge, const char *place)
{
    const char *folder = path_parent(path_join(merge->tree, place));
    if (str_eq(folder, merge->folder))
        return NULL;
    const char *existing = folder;
    while (!file_exists(existing) && !str_eq(existing, merge->tree))
        existing = path_parent(existing);
    const char *real = os_real_path(existing);
    if (!real)
        return cannot_write(existing, os_result(OS_FAILED));
    if (!path_relative(merge->tree, real))
        return str_format(TR("%s leads out of the toolkit's folder."),
                          path_join(merge->step->path, path_parent(place)));
    Error error = cannot_write(folder, folder_make_all(folder));
    if (!error && !(merge->real_folder = os_real_path(folder)))
        error = cannot_write(folder, os_result(OS_FAILED));
    merge->folder = error ? NULL : folder;
    return error;
}

static Error merge_file(Merge *merge, RecordedPart *part, const char *source, const char *place)
{
    Error error = enter_folder_of(merge, place);
    if (error)
        return error;
    const char *target = path_join(merge->real_folder, path_name(place));
    const char *path = path_relative(merge->tree, target);
    if (!path || (error = set_aside(merge, path)) ||
        (error = cannot_write(target, os_rename(source, target))))
        return error;
    strlist_add(&merge->added, path);
    *LIST_ADD(part->files) = record_file(merge->tree, path);
    return NULL;
}

static Error merge_files(Merge *merge, RecordedPart *part, const char *folder)
{
    StrList files = files_below(folder);
    Error error = NULL;
    merge->folder = NULL;
    FOR_EACH (const char *, file, files) {
        /* An archive's own link between lib and lib64 could only point the wrong way. */
        bool is_wrong_link =
            !has_own_layout(part->name) && (str_eq(*file, "lib") || str_eq(*file, "lib64"));
        if (!error && !is_wrong_link)
            error = merge_file(merge, part, path_join(folder, *file),
                               place_of(merge, part->name, *file));
    }
    return error;
}

/* One rename in place of thousands, which the flush would have to wait for. */
static Error take_as_tree(Merge *merge, RecordedPart *part, const char *folder)
{
    merge->added = files_below(folder);
    Error error = remove_empty_folders(folder);
    if (error || (error = cannot_write(merge->tree, os_remove_folder(merge->tree))) ||
        (error = cannot_write(merge->tree, os_rename(folder, merge->tree))))
        return error;
    FOR_EACH (const char *, file, merge->added)
        *LIST_ADD(part->files) = record_file(merge->tree, *file);
    return NULL;
}

static Error merge_part(Merge *merge, const char *parts, const char *key)
{
    const char *name = str_until(key, "=");
    RecordedPart *old = record_find(&merge->record, name);
    Error error = NULL;
    if (old) {
        old->replaced_by = merge->step->id;
        FOR_EACH (const RecordedFile, file, old->files)
            error = error ? error : set_aside(merge, file->path);
    }
    RecordedPart part = {.name = name, .version = str_behind(key, "="), .change = merge->step->id};
    const char *folder = path_join(parts, name);
    bool is_whole_tree = str_eq(name, SAVED_PART) && !folder_exists(merge->step->path);
    if (!error)
        error = (is_whole_tree ? take_as_tree : merge_files)(merge, &part, folder);
    if (!error)
        error = side_complete_layout(merge->step, merge->tree, &part);
    *LIST_ADD(merge->record.parts) = part;
    return error;
}

Error tree_commit(const Step *step)
{
    Error error = cannot_write(path_parent(step->path), folder_make_all(path_parent(step->path)));
    Staging staging = staging_of(step->path);
    if (error || (error = staging_open(&staging)))
        return error;
    if (!folder_is_free(staging.folder) && !record_exists(staging.folder))
        return str_format(TR("%s has got other files in the meantime."), staging.folder);
    Merge merge = {.step = step, .tree = staging.tree};
    const char *parts = NULL;
    if ((error = record_read(staging.folder, &merge.record)) ||
        (error = side_own_parts(step, &staging, &parts)) || (error = staging_fill(&staging)) ||
        (error = folder_unmark(staging.tree)))
        return error;
    FOR_EACH (const char *, key, step->keys)
        error = error ? error : merge_part(&merge, parts, *key);
    return error || (error = record_write(staging.tree, &merge.record)) ? error
                                                                        : staging_swap(&staging);
}
