/* Changes and locks files and folders. */
#include "wsl/os/linux.h"

#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/os/working_files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RENAME_ATTEMPTS = 50, RENAME_RETRY_MS = 20 };

static OsResult result_of_call(int status)
{
    return result_of_errno(status == 0 ? 0 : errno);
}

static int write_all(int file, Bytes content)
{
    for (size_t done = 0; done < content.size;) {
        ssize_t written = write(file, content.data + done, content.size - done);
        if (written < 0 && errno != EINTR)
            return -1;
        done += written < 0 ? 0 : (size_t)written;
    }
    return 0;
}

bool os_write_stream(OsStream stream, const char *text)
{
    return write_all(stream == OS_STDOUT ? STDOUT_FILENO : STDERR_FILENO, bytes_of(text)) == 0;
}

/* Takes over the open file, and closes it. */
static OsResult fill_and_close(int file, Bytes content, OsWriteMode mode)
{
    bool failed = write_all(file, content) != 0 || ftruncate(file, (off_t)content.size) != 0 ||
                  (mode == OS_WRITE_DURABLE && fsync(file) != 0);
    OsResult result = result_of_call(failed);
    if (close(file) != 0 && !failed)
        return result_of_errno(errno);
    return result;
}

static int take_owner_and_mode(int file, const struct stat *old)
{
    struct stat now;
    if (fstat(file, &now) != 0)
        return -1;
    /* A Windows drive refuses these calls, and needs neither. */
    if ((now.st_uid != old->st_uid || now.st_gid != old->st_gid) &&
        fchown(file, old->st_uid, old->st_gid) != 0)
        return -1;
    return now.st_mode == old->st_mode ? 0 : fchmod(file, old->st_mode & 07777);
}

/* What root creates in a user's folder must stay usable without sudo. That includes the home, where
 * the Windows drive is mounted with the metadata option. */
static int give_to_folder_owner(int file, const char *path)
{
    struct stat folder;
    if (geteuid() != 0)
        return 0;
    if (stat(str_or(path_parent(path), "."), &folder) != 0)
        return -1;
    if (folder.st_uid == 0)
        return 0;
    /* A drive that keeps no owners refuses, and needs none. */
    return fchown(file, folder.st_uid, folder.st_gid) == 0 || errno != EIO ? 0 : -1;
}

static void flush_folder(const char *path)
{
    int folder = open(str_or(path, "."), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static OsResult replace(const char *path, const struct stat *old, Bytes content, OsWriteMode mode)
{
    const char *temporary = temporary_beside(path);
    int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return result_of_errno(errno);
    OsResult result =
        result_of_call(old ? take_owner_and_mode(file, old) : give_to_folder_owner(file, path));
    if (result.code)
        close(file);
    else
        result = fill_and_close(file, content, mode);
    if (!result.code)
        result = os_rename(temporary, path);
    if (result.code)
        unlink(temporary);
    else if (mode == OS_WRITE_DURABLE)
        flush_folder(path_parent(path));
    return result;
}

OsResult os_write_target(const char *path, OsWriteTarget *target)
{
    struct stat status;
    *target = (OsWriteTarget){os_real_path(path), false};
    if (!target->path || stat(target->path, &status) != 0)
        return target->path ? failed_look(LOOK_AT_NAME, path) : result_of_errno(errno);
    target->is_written_in_place = status.st_nlink > 1;
    return os_result(OS_OK);
}

OsResult os_create_file(const char *path)
{
    int file = open(path, O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return errno == EEXIST ? os_result(OS_IN_USE) : result_of_errno(errno);
    close(file);
    return os_result(OS_OK);
}

OsResult os_write_file(const char *path, Bytes content, OsWriteMode mode)
{
    struct stat old;
    if (mode == OS_WRITE_OWN)
        return replace(path, NULL, content, mode);
    if (lstat(path, &old) != 0)
        return errno == ENOENT ? replace(path, NULL, content, mode) : result_of_errno(errno);
    const char *target = os_real_path(path);
    if (!target || stat(target, &old) != 0)
        return result_of_errno(errno);
    if (!S_ISREG(old.st_mode))
        return os_result(OS_NOT_A_FILE);
    if ((old.st_mode & 0222) == 0)
        return os_result(OS_READ_ONLY);
    if (access(target, W_OK) != 0)
        return result_of_errno(errno);
    if (old.st_nlink <= 1)
        return replace(target, &old, content, mode);
    int file = open(target, O_WRONLY | O_CLOEXEC);
    return file < 0 ? result_of_errno(errno) : fill_and_close(file, content, mode);
}

OsResult os_remove_file(const char *path)
{
    return result_of_call(unlink(path));
}

static int first_failure_to_remove;

/* It goes on after a failure, so that one file of root's does not keep gigabytes. */
static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    if (remove(path) != 0 && !first_failure_to_remove)
        first_failure_to_remove = errno;
    return 0;
}

OsResult os_remove_tree(const char *path)
{
    enum { OPEN_FOLDERS = 32 };
    first_failure_to_remove = 0;
    int status = nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    return result_of_errno(status != 0 ? errno : first_failure_to_remove);
}

OsResult os_hard_link(const char *file, const char *name)
{
    return result_of_errno(linkat(AT_FDCWD, file, AT_FDCWD, name, 0) == 0 ? 0 : errno);
}

OsResult os_rename(const char *from, const char *to)
{
    /* On a Windows drive, EACCES also means that a virus scanner has the file open. */
    for (int attempt = 1; rename(from, to) != 0; attempt++) {
        if (errno != EACCES || attempt == RENAME_ATTEMPTS)
            return result_of_errno(errno);
        os_idle(RENAME_RETRY_MS);
    }
    return os_result(OS_OK);
}

OsResult os_make_folder(const char *path)
{
    OsResult result = result_of_call(mkdir(path, 0777));
    if (result.code)
        return folder_exists(path) ? os_result(OS_OK) : result;
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return result_of_errno(errno);
    result = result_of_call(give_to_folder_owner(folder, path));
    close(folder);
    return result;
}

OsResult os_remove_folder(const char *path)
{
    return result_of_call(rmdir(path));
}

void os_make_private(const char *path)
{
    chmod(path, S_IRWXU);
}

static LIST(int) locks;

OsResult os_try_lock(const char *path)
{
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return result_of_errno(errno);
    OsResult result = result_of_call(flock(file, LOCK_EX | LOCK_NB));
    if (result.code)
        close(file);
    else
        *LIST_ADD(locks) = file;
    return result;
}

void os_unlock(void)
{
    while (locks.count > 0)
        close(locks.items[--locks.count]);
}
