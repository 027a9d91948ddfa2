#include "shared/tree/staging.h"

#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/tree/own_side.h"
#include "shared/tree/record.h"

static const char *beside(const char *folder, const char *role)
{
    return path_join(path_parent(folder), str_format(".%s.wslcuda-%s", path_name(folder), role));
}

static const char *displaced(const Staging *staging)
{
    return path_join(staging->work, "old");
}

/* A link still leads to its folder's place while a swap has taken that folder away. */
static const char *resolved(const char *path)
{
    enum { MOST_LINKS = 40 };
    const char *real = os_real_path(path);
    for (int i = 0; !real && i < MOST_LINKS; i++) {
        const char *target = os_link_target(path);
        const char *parent = str_or(os_real_path(path_parent(path)), path_parent(path));
        if (!target)
            return path_join(parent, path_name(path));
        path =
            *target == '/' || path_is_windows_absolute(target) ? target : path_join(parent, target);
    }
    return str_or(real, path);
}

Staging staging_of(const char *folder)
{
    Staging staging = {.read_errors_before = read_error_count()};
    staging.folder = resolved(folder);
    staging.work = beside(staging.folder, "new");
    staging.tree = path_join(staging.work, "tree");
    return staging;
}

Error staging_open(const Staging *staging)
{
    Error error = read_error_since(staging->read_errors_before);
    if (error || (error = staging_tidy(staging)) ||
        (error = side_refuse_files_in_use(staging->folder)))
        return error;
    return cannot_write(staging->work, os_make_folder(staging->work));
}

Error staging_fill(const Staging *staging)
{
    if (!folder_exists(staging->folder))
        return cannot_write(staging->tree, os_make_folder(staging->tree));
    Error error = side_copy_as_links(staging->folder, staging->tree);
    /* The record has two names now, and would be rewritten in place. */
    return error ? error : record_write(staging->tree, &(Record){0});
}

static OsResult exchange(const Staging *staging)
{
    if (!file_exists(staging->folder))
        return os_rename(staging->tree, staging->folder);
    OsResult result;
    if (side_exchange_folders(staging->tree, staging->folder, &result))
        return result;
    /* If it stops in between, staging_tidy puts the folder back. */
    result = os_rename(staging->folder, displaced(staging));
    return result.code ? result : os_rename(staging->tree, staging->folder);
}

Error staging_swap(const Staging *staging)
{
    Error error = read_error_since(staging->read_errors_before);
    if (error || (error = cannot_write(staging->folder, side_flush_folder(staging->tree))))
        return error;
    return cannot_write(staging->folder, exchange(staging));
}

Error staging_remove_folder(const Staging *staging)
{
    Error error = read_error_since(staging->read_errors_before);
    if (error || (error = staging_tidy(staging)) ||
        (error = side_refuse_files_in_use(staging->folder)))
        return error;
    OsResult result = os_rename(staging->folder, beside(staging->folder, "gone"));
    return cannot_remove(staging->folder, result);
}

bool staging_has_leftovers(const Staging *staging)
{
    return file_exists(staging->work) || file_exists(beside(staging->folder, "gone"));
}

Error staging_tidy(const Staging *staging)
{
    size_t mark = read_error_count();
    OsResult result = file_exists(displaced(staging)) && !file_exists(staging->folder)
                          ? os_rename(displaced(staging), staging->folder)
                          : os_result(OS_OK);
    if (result.code)
        return str_format(TR("%s cannot be put back: %s."), staging->folder, result.text);
    Error error = read_error_since(mark);
    StrList folders = STRLIST(staging->work, beside(staging->folder, "gone"));
    FOR_EACH (const char *, folder, folders)
        if (!error && (result = os_remove_tree(*folder)).code && result.code != OS_NOT_FOUND)
            error = cannot_remove(*folder, result);
    return error;
}
