/* Preloaded into every program of a simulated distro. It does what WSL's binfmt_misc handler does,
 * without needing a kernel that allows a private one: a Windows program goes to /init. */
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 256 };

static bool is_for_windows(const char *path)
{
    char magic[2] = {0};
    int file = access(path, X_OK) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    bool matches =
        read(file, magic, sizeof magic) == sizeof magic && memcmp(magic, "MZ", sizeof magic) == 0;
    close(file);
    return matches && access("/proc/sys/fs/binfmt_misc/WSLInterop", F_OK) == 0;
}

int execve(const char *path, char *const argv[], char *const envp[])
{
    if (!is_for_windows(path))
        return (int)syscall(SYS_execve, path, argv, envp);
    const char *forwarded[MOST_ARGUMENTS + 2] = {"/init", path};
    for (int i = 1; i < MOST_ARGUMENTS && argv[i]; i++)
        forwarded[i + 1] = argv[i];
    return (int)syscall(SYS_execve, "/init", forwarded, envp);
}

int execv(const char *path, char *const argv[])
{
    return execve(path, argv, environ);
}
