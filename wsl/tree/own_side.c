#include "shared/tree/own_side.h"

#include "shared/os/files.h"
#include "shared/tools/tools.h"
#include "wsl/os/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { EXCHANGE = 2 /* RENAME_EXCHANGE, which old C libraries lack. */ };

Error side_refuse_files_in_use(const char *folder)
{
    (void)folder;
    return NULL;
}

Error side_copy_as_links(const char *folder, const char *copy)
{
    return run_tool(STRLIST("cp", "-al", "--", folder, copy), (StrList){0});
}

OsResult side_flush_folder(const char *folder)
{
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return result_of_errno(errno);
    /* Not every file system can do it. */
    int error = syncfs(descriptor) != 0 && (errno == EIO || errno == ENOSPC) ? errno : 0;
    close(descriptor);
    return result_of_errno(error);
}

bool side_exchange_folders(const char *tree, const char *folder, OsResult *result)
{
    *result = os_result(OS_OK);
    if ((folder_names(folder).count == 0 && rename(tree, folder) == 0) ||
        syscall(SYS_renameat2, AT_FDCWD, tree, AT_FDCWD, folder, EXCHANGE) == 0)
        return true;
    int error = errno;
    *result = result_of_errno(error);
    return error == EIO || error == ENOSPC || error == EACCES;
}

/* Root takes a copy, so that it owns the files. */
Error side_own_parts(const Step *step, const Staging *staging, const char **parts)
{
    struct stat status;
    *parts = step->source;
    if (stat(step->source, &status) != 0)
        return cannot_read(step->source, result_of_errno(errno));
    if (status.st_uid == geteuid() && !step->as_root)
        return NULL;
    *parts = path_join(staging->work, "parts");
    return run_tool(STRLIST("cp", "-RP", "--preserve=timestamps", "--", step->source, *parts),
                    (StrList){0});
}

/* nvcc passes only lib64 to the linker. */
Error side_complete_layout(const Step *step, const char *tree, RecordedPart *part)
{
    if (!folder_exists(path_join(tree, "lib")))
        return NULL;
    if (symlink("lib", path_join(tree, "lib64")) == 0)
        *LIST_ADD(part->files) = record_file(tree, "lib64");
    else if (errno != EEXIST)
        return cannot_write(path_join(step->path, "lib64"), result_of_errno(errno));
    return NULL;
}
