#include "shared/os/files.h"
#include "wsl/os/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct OsAppender {
    int file;
};

OsResult os_append_open(const char *path, OsAppender **appender, long long *size)
{
    /* Without O_APPEND, two who fetch one file write the same bytes to the same places. */
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    *size = file < 0 ? -1 : lseek(file, 0, SEEK_END);
    if (*size < 0) {
        OsResult result = result_of_errno(errno);
        if (file >= 0)
            close(file);
        return result;
    }
    *appender = mem_alloc(sizeof **appender);
    (*appender)->file = file;
    return os_result(OS_OK);
}

OsResult os_append(OsAppender *appender, Bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = write(appender->file, bytes.data + done, bytes.size - done);
        if (written < 0 && errno != EINTR)
            return result_of_errno(errno);
        done += written < 0 ? 0 : (size_t)written;
    }
    return os_result(OS_OK);
}

OsResult os_append_from_start(OsAppender *appender)
{
    bool is_empty = ftruncate(appender->file, 0) == 0 && lseek(appender->file, 0, SEEK_SET) == 0;
    return is_empty ? os_result(OS_OK) : result_of_errno(errno);
}

OsResult os_append_close(OsAppender *appender)
{
    return close(appender->file) == 0 ? os_result(OS_OK) : result_of_errno(errno);
}
