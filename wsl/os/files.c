/* Looks at files and folders. */
#include "wsl/os/linux.h"

#include "shared/os/files.h"
#include "shared/os/read_errors.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

const char os_path_separator = '/';

OsResult result_of_errno(int error)
{
    switch (error) {
    case 0:
        return os_result(OS_OK);
    case ENOENT:
    case ENOTDIR:
        return os_result(OS_NOT_FOUND);
    case EISDIR:
        return os_result(OS_NOT_A_FILE);
    case EACCES:
    case EPERM:
        return os_result(OS_DENIED);
    case EWOULDBLOCK:
    case EBUSY:
    case ETXTBSY:
        return os_result(OS_IN_USE);
    default:
        return (OsResult){error == ENOSPC || error == EDQUOT ? OS_DISK_FULL : OS_FAILED,
                          str_format("%s", strerror(error))};
    }
}

OsResult failed_look(Look look, const char *path)
{
    int error = errno;
    /* These three are answers about the name, and no faults. */
    bool is_answer = error == EINVAL || error == ELOOP || error == ENAMETOOLONG;
    OsResult result = result_of_errno(error);
    if (!is_answer)
        read_error_note(look, path, result);
    errno = error;
    return result;
}

const char *os_real_path(const char *path)
{
    char resolved[PATH_MAX];
    if (str_empty(path))
        return NULL;
    if (realpath(path, resolved))
        return str_format("%s", resolved);
    failed_look(LOOK_AT_NAME, path);
    return NULL;
}

const char *os_link_target(const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    if (length < 0)
        failed_look(LOOK_AT_NAME, path);
    return length > 0 ? mem_copy(target, (size_t)length) : NULL;
}

const char *os_find_program(const char *name, const char *search_path)
{
    StrList folders = str_split(search_path, ":");
    FOR_EACH (const char *, folder, folders) {
        const char *path = path_join(*folder, name);
        if (**folder == '/' && file_is_executable(path))
            return path;
    }
    return NULL;
}

static OsResult info_of(const char *path, int failed, const struct stat *status, OsFileInfo *info)
{
    *info = (OsFileInfo){0};
    if (failed)
        return failed_look(LOOK_AT_NAME, path);
    mode_t mode = status->st_mode;
    *info =
        (OsFileInfo){.is_folder = S_ISDIR(mode),
                     .is_executable = (mode & 0111) != 0,
                     .is_link = S_ISLNK(mode),
                     .is_special = !S_ISREG(mode) && !S_ISDIR(mode) && !S_ISLNK(mode),
                     .size = status->st_size,
                     .modified = status->st_mtime,
                     .modified_ns = status->st_mtim.tv_sec * 1000000000LL + status->st_mtim.tv_nsec,
                     .changed_ns = status->st_ctim.tv_sec * 1000000000LL + status->st_ctim.tv_nsec,
                     .volume = status->st_dev,
                     .index = status->st_ino};
    return os_result(OS_OK);
}

OsResult os_file_info(const char *path, OsFileInfo *info)
{
    struct stat status;
    return info_of(path, stat(path, &status), &status, info);
}

OsResult os_entry_info(const char *path, OsFileInfo *info)
{
    struct stat status;
    return info_of(path, lstat(path, &status), &status, info);
}

/* Stops once it has more than the limit. */
static bool read_all(int file, size_t limit, Bytes *content)
{
    Buffer buffer = {0};
    char chunk[16384];
    for (ssize_t got; buffer.size <= limit && (got = read(file, chunk, sizeof chunk)) != 0;) {
        if (got < 0 && errno != EINTR)
            return false;
        buffer_add(&buffer, chunk, got < 0 ? 0 : (size_t)got);
    }
    *content = buffer_bytes(&buffer);
    return true;
}

OsResult os_read_past(const char *path, size_t limit, Bytes *content)
{
    /* Opening a named pipe must not wait for a writer, but reading one may. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return failed_look(LOOK_AT_CONTENT, path);
    fcntl(file, F_SETFL, 0);
    OsResult result =
        read_all(file, limit, content) ? os_result(OS_OK) : failed_look(LOOK_AT_CONTENT, path);
    close(file);
    return result;
}

bool os_is_link(const char *path)
{
    return os_link_target(path) != NULL;
}

Bytes os_map_file(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    struct stat status;
    bool is_seen = file >= 0 && fstat(file, &status) == 0;
    size_t size = is_seen && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    void *data = size > 0 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    if (!is_seen || (size > 0 && data == MAP_FAILED && errno == EIO))
        failed_look(LOOK_AT_CONTENT, path);
    if (file >= 0)
        close(file);
    return data == MAP_FAILED ? (Bytes){0} : (Bytes){data, size};
}

void os_unmap_file(Bytes mapped)
{
    if (mapped.size > 0)
        munmap((void *)mapped.data, mapped.size);
}

static bool is_closed(const char *path)
{
    if (access(path, W_OK) == 0)
        return false;
    if (errno != EROFS)
        failed_look(LOOK_AT_NAME, path);
    return true;
}

bool os_needs_root(const char *path)
{
    const char *folder = path_parent(str_or(os_real_path(path), path));
    while (*folder && !folder_exists(folder))
        folder = path_parent(folder);
    return is_closed(folder) || (file_exists(path) && is_closed(path));
}

static OsResult list_folder(const char *path, bool folders_only, StrList *names)
{
    DIR *folder = opendir(path);
    if (!folder)
        return failed_look(LOOK_INTO_FOLDER, path);
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder));)
        if (!str_eq(entry->d_name, ".") && !str_eq(entry->d_name, "..") &&
            (!folders_only || entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN))
            strlist_add(names, mem_copy(entry->d_name, strlen(entry->d_name)));
    OsResult result = errno ? failed_look(LOOK_INTO_FOLDER, path) : os_result(OS_OK);
    closedir(folder);
    return result;
}

OsResult os_list_folder(const char *path, StrList *names)
{
    return list_folder(path, false, names);
}

StrList os_subfolder_names(const char *path)
{
    StrList names = {0};
    list_folder(path, true, &names);
    strlist_sort(&names);
    return names;
}

bool file_status(const char *path, struct stat *status)
{
    if (lstat(path, status) == 0)
        return true;
    failed_look(LOOK_AT_NAME, path);
    return false;
}

const char *os_absolute_path(const char *path)
{
    const char *here = *path == '/' ? NULL : os_real_path(".");
    return here ? path_join(here, str_or(str_after(path, "./"), path)) : path;
}

OsResult os_free_space(const char *folder, const char **volume, long long *bytes)
{
    struct statvfs status;
    if (statvfs(folder, &status) != 0)
        return result_of_errno(errno);
    *volume = folder;
    *bytes = (long long)status.f_bavail * (long long)status.f_frsize;
    return os_result(OS_OK);
}

bool os_file_in_use(const char *path)
{
    (void)path;
    return false;
}
