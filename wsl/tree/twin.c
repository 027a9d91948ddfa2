#include "tree/twin.h"

#include "change/commands.h"
#include "os/doubts.h"
#include "os/files.h"
#include "os/linux.h"
#include "tree/record.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { EXCHANGE = 2 /* RENAME_EXCHANGE, which old C libraries lack. */ };

static const char *beside(const char *folder, const char *role)
{
    return path_join(path_parent(folder), str_format(".%s.wslcuda-%s", path_name(folder), role));
}

static const char *displaced(const Twin *twin)
{
    return path_join(twin->work, "old");
}

/* A link still leads to its folder's place while a swap has taken that folder away. */
static const char *resolved(const char *path)
{
    enum { MOST_LINKS = 40 };
    const char *real = real_path(path);
    for (int i = 0; !real && i < MOST_LINKS; i++) {
        const char *target = link_target(path);
        const char *parent = str_or(real_path(path_parent(path)), path_parent(path));
        if (!target)
            return path_join(parent, path_name(path));
        path = *target == '/' ? target : path_join(parent, target);
    }
    return str_or(real, path);
}

Twin twin_of(const char *folder)
{
    Twin twin = {.doubts = doubts_so_far()};
    twin.folder = resolved(folder);
    twin.work = beside(twin.folder, "new");
    twin.tree = path_join(twin.work, "tree");
    return twin;
}

Error twin_open(const Twin *twin)
{
    Error error = doubt_since(twin->doubts);
    if (error || (error = twin_tidy(twin)))
        return error;
    return cannot_write(twin->work, os_make_folder(twin->work));
}

Error twin_fill(const Twin *twin)
{
    if (!folder_exists(twin->folder))
        return cannot_write(twin->tree, os_make_folder(twin->tree));
    Error error = run_tool(STRLIST("cp", "-al", "--", twin->folder, twin->tree), (StrList){0});
    /* The record has two names now, and would be rewritten in place. */
    return error ? error : record_write(twin->tree, &(Record){0});
}

static OsResult flush_file_system(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return result_of_errno(errno);
    /* Not every file system can do it. */
    int error = syncfs(folder) != 0 && (errno == EIO || errno == ENOSPC) ? errno : 0;
    close(folder);
    return result_of_errno(error);
}

static OsResult exchange(const Twin *twin)
{
    if (folder_names(twin->folder).count == 0 && rename(twin->tree, twin->folder) == 0)
        return os_result(OS_OK);
    if (!file_exists(twin->folder))
        return os_rename(twin->tree, twin->folder);
    if (syscall(SYS_renameat2, AT_FDCWD, twin->tree, AT_FDCWD, twin->folder, EXCHANGE) == 0)
        return os_result(OS_OK);
    if (errno == EIO || errno == ENOSPC || errno == EACCES)
        return result_of_errno(errno);
    /* A file system that cannot exchange. If it stops in between, twin_tidy puts the folder back.
     */
    OsResult result = os_rename(twin->folder, displaced(twin));
    return result.code ? result : os_rename(twin->tree, twin->folder);
}

Error twin_swap(const Twin *twin)
{
    Error error = doubt_since(twin->doubts);
    if (error || (error = cannot_write(twin->folder, flush_file_system(twin->tree))))
        return error;
    return cannot_write(twin->folder, exchange(twin));
}

Error twin_remove_folder(const Twin *twin)
{
    Error error = doubt_since(twin->doubts);
    if (error || (error = twin_tidy(twin)))
        return error;
    OsResult result = os_rename(twin->folder, beside(twin->folder, "gone"));
    return cannot_remove(twin->folder, result);
}

bool twin_has_leftovers(const Twin *twin)
{
    return file_exists(twin->work) || file_exists(beside(twin->folder, "gone"));
}

Error twin_tidy(const Twin *twin)
{
    size_t mark = doubts_so_far();
    OsResult result = file_exists(displaced(twin)) && !file_exists(twin->folder)
                          ? os_rename(displaced(twin), twin->folder)
                          : os_result(OS_OK);
    if (result.code)
        return str_format(TR("%s cannot be put back: %s."), twin->folder, result.text);
    Error error = doubt_since(mark);
    StrList folders = STRLIST(twin->work, beside(twin->folder, "gone"));
    FOR_EACH (const char *, folder, folders)
        if (!error && (result = remove_tree(*folder)).code && result.code != OS_NOT_FOUND)
            error = cannot_remove(*folder, result);
    return error;
}
