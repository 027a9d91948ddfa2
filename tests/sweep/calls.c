/* The C library's calls on files, each with its chance to fail. CMakeLists.txt reads the names. */
#include "tests/sweep/faults.h"

#include "shared/base/str.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define DECLARE(name) __typeof__(name) __real_##name, __wrap_##name

#define WRAP(name, Result, parameters, outcome)                                                    \
    DECLARE(name);                                                                                 \
    Result __wrap_##name parameters                                                                \
    {                                                                                              \
        const char *call = #name;                                                                  \
        return outcome;                                                                            \
    }

enum { MAKES = CHANGES | TAKES_SPACE, REMOVES = CHANGES | TAKES_FILE };

const char control_folder[] = "/run/pc";

_Noreturn void die(void)
{
    raise(SIGKILL);
    abort();
}

static bool fails(const char *call, const char *path, unsigned traits)
{
    /* A Windows drive says EACCES of a file that is in use. */
    static const int errors[] = {[IO_ERROR] = EIO, [DISK_FULL] = ENOSPC, [IN_USE] = EACCES};
    int before = errno;
    Fault fault = fault_at(call, path, traits);
    errno = fault ? errors[fault] : before;
    return fault;
}

static bool fails_on(const char *call, int file, unsigned traits)
{
    return fails(call, path_of_file(file), traits);
}

/* What realpath becomes in a fortified build. */
#if !__USE_FORTIFY_LEVEL
char *__realpath_chk(const char *path, char *resolved, size_t room);
#endif

DECLARE(stat);
DECLARE(write);
DECLARE(close);
DECLARE(fork);

/* How often a side polls for the other's files is chance, so only the look that finds one counts.
 */
static bool is_vain_poll(const char *path)
{
    struct stat status;
    return (str_ends(path, ".started") || str_ends(path, ".reply")) &&
           __real_stat(path, &status) != 0;
}

static int opened(int file, const char *path)
{
    remember_file(file, path);
    return file;
}

static DIR *opened_folder(DIR *folder, const char *path)
{
    if (folder)
        remember_file(dirfd(folder), path);
    return folder;
}

static int forgotten(int file)
{
    remember_file(file, NULL);
    return file;
}

static ssize_t write_in_halves(const char *call, int file, const char *data, size_t size)
{
    if (!path_of_file(file) || size < 2)
        return fails_on(call, file, MAKES) ? -1 : __real_write(file, data, size);
    size_t half = size / 2;
    if (fails_on(call, file, MAKES) || __real_write(file, data, half) < 0 ||
        fails_on("write, halfway,", file, MAKES))
        return -1;
    return __real_write(file, data + half, size - half) < 0 ? -1 : (ssize_t)size;
}

/* A drive over the network reports a failed write as late as this. */
static int close_anyway(const char *call, int file)
{
    const char *path = path_of_file(file);
    bool was_written = (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY;
    int result = __real_close(forgotten(file));
    return was_written && fails(call, path, TAKES_SPACE) ? -1 : result;
}

static pid_t fork_unswept(void)
{
    pid_t id = __real_fork();
    if (id == 0)
        faults_end();
    return id;
}

static unsigned traits_of_opening(int flags)
{
    return (flags & O_DIRECTORY ? LOOKS : TAKES_FILE) | (flags & O_CREAT ? MAKES : LOOKS);
}

/* clang-format off */
WRAP(stat, int, (const char *path, struct stat *status),
     !is_vain_poll(path) && fails(call, path, LOOKS) ? -1 : __real_stat(path, status))
WRAP(lstat, int, (const char *path, struct stat *status),
     fails(call, path, LOOKS) ? -1 : __real_lstat(path, status))
WRAP(fstat, int, (int file, struct stat *status),
     fails_on(call, file, LOOKS) ? -1 : __real_fstat(file, status))
WRAP(statvfs, int, (const char *path, struct statvfs *status),
     fails(call, path, LOOKS) ? -1 : __real_statvfs(path, status))
WRAP(access, int, (const char *path, int mode),
     fails(call, path, LOOKS) ? -1 : __real_access(path, mode))
WRAP(realpath, char *, (const char *path, char *resolved),
     fails(call, path, LOOKS) ? NULL : __real_realpath(path, resolved))
WRAP(__realpath_chk, char *, (const char *path, char *resolved, size_t room),
     fails(call, path, LOOKS) ? NULL : __real___realpath_chk(path, resolved, room))
WRAP(mkdtemp, char *, (char *path), fails(call, path, MAKES) ? NULL : __real_mkdtemp(path))
WRAP(chown, int, (const char *path, uid_t user, gid_t group),
     fails(call, path, CHANGES) ? -1 : __real_chown(path, user, group))
WRAP(readlink, ssize_t, (const char *path, char *target, size_t size),
     fails(call, path, LOOKS) ? -1 : __real_readlink(path, target, size))
WRAP(opendir, DIR *, (const char *path),
     fails(call, path, LOOKS) ? NULL : opened_folder(__real_opendir(path), path))
WRAP(readdir, struct dirent *, (DIR *folder),
     fails_on(call, dirfd(folder), LOOKS) ? NULL : __real_readdir(folder))
WRAP(closedir, int, (DIR *folder),
     ((void)call, forgotten(dirfd(folder)), __real_closedir(folder)))
WRAP(nftw, int, (const char *path, __nftw_func_t visit, int most_open, int flags),
     fails(call, path, LOOKS) ? -1 : __real_nftw(path, visit, most_open, flags))
WRAP(read, ssize_t, (int file, void *data, size_t size),
     fails_on(call, file, LOOKS) ? -1 : __real_read(file, data, size))
WRAP(pread, ssize_t, (int file, void *data, size_t size, off_t at),
     fails_on(call, file, LOOKS) ? -1 : __real_pread(file, data, size, at))
WRAP(mmap, void *, (void *at, size_t size, int rights, int flags, int file, off_t from),
     fails_on(call, file, LOOKS) ? MAP_FAILED : __real_mmap(at, size, rights, flags, file, from))
WRAP(lseek, off_t, (int file, off_t offset, int origin),
     fails_on(call, file, LOOKS) ? -1 : __real_lseek(file, offset, origin))
WRAP(flock, int, (int file, int operation),
     fails_on(call, file, TAKES_FILE) ? -1 : __real_flock(file, operation))
WRAP(write, ssize_t, (int file, const void *data, size_t size),
     write_in_halves(call, file, data, size))
WRAP(ftruncate, int, (int file, off_t size),
     fails_on(call, file, CHANGES) ? -1 : __real_ftruncate(file, size))
WRAP(close, int, (int file), close_anyway(call, file))
/* A kill loses nothing that is in the kernel's cache, so these two need not wait for the disk. */
WRAP(fsync, int, (int file), -fails_on(call, file, TAKES_SPACE))
WRAP(syncfs, int, (int file), -fails_on(call, file, TAKES_SPACE))
WRAP(fchmod, int, (int file, mode_t mode),
     fails_on(call, file, CHANGES) ? -1 : __real_fchmod(file, mode))
WRAP(fchown, int, (int file, uid_t user, gid_t group),
     fails_on(call, file, CHANGES) ? -1 : __real_fchown(file, user, group))
WRAP(chmod, int, (const char *path, mode_t mode),
     fails(call, path, CHANGES) ? -1 : __real_chmod(path, mode))
WRAP(mkdir, int, (const char *path, mode_t mode),
     fails(call, path, MAKES) ? -1 : __real_mkdir(path, mode))
WRAP(symlink, int, (const char *target, const char *path),
     fails(call, path, MAKES) ? -1 : __real_symlink(target, path))
WRAP(linkat, int, (int at, const char *from, int to_at, const char *to, int flags),
     fails(call, to, MAKES) ? -1 : __real_linkat(at, from, to_at, to, flags))
WRAP(rename, int, (const char *from, const char *to),
     fails(call, to, MAKES | TAKES_FILE) ? -1 : __real_rename(from, to))
WRAP(unlink, int, (const char *path), fails(call, path, REMOVES) ? -1 : __real_unlink(path))
WRAP(remove, int, (const char *path), fails(call, path, REMOVES) ? -1 : __real_remove(path))
WRAP(rmdir, int, (const char *path), fails(call, path, REMOVES) ? -1 : __real_rmdir(path))
WRAP(fork, pid_t, (void), fails(call, "a child", CHANGES) ? -1 : fork_unswept())
/* clang-format on */

/* These two take a varying number of arguments. */
#undef WRAP
#define WRAP DECLARE

WRAP(open);
int __wrap_open(const char *path, int flags, ...)
{
    va_list more;
    va_start(more, flags);
    mode_t mode = flags & O_CREAT ? va_arg(more, mode_t) : 0;
    va_end(more);
    if (fails("open", path, traits_of_opening(flags)))
        return -1;
    int file = __real_open(path, flags, mode);
    if (file < 0 && errno == EEXIST)
        note_vain_wait();
    return file < 0 ? file : opened(file, path);
}

/* wslcuda makes renameat2 alone this way. */
WRAP(syscall);
long __wrap_syscall(long number, ...)
{
    va_list more;
    va_start(more, number);
    int from_folder = va_arg(more, int);
    const char *from = va_arg(more, const char *);
    int to_folder = va_arg(more, int);
    const char *to = va_arg(more, const char *);
    int flags = va_arg(more, int);
    va_end(more);
    /* The file `no-exchange` stands for a file system that cannot swap two folders. */
    struct stat status;
    if (__real_stat(str_format("%s/no-exchange", control_folder), &status) == 0) {
        errno = EINVAL;
        return -1;
    }
    return fails("renameat2", to, MAKES | TAKES_FILE)
               ? -1
               : __real_syscall(number, from_folder, from, to_folder, to, flags);
}
