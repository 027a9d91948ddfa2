#include "wsl/os/linux.h"

#include "shared/os/files.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

static const char *program_name = "";

void remember_program_name(const char *name)
{
    program_name = name;
}

/* On a drive without execute bits the program is started through the loader. The kernel then sees
 * the loader as the program, with no interpreter of its own. */
static bool runs_through_loader(void)
{
    return getauxval(AT_BASE) == 0;
}

static const char *program_path(void)
{
    const char *path = runs_through_loader() ? NULL : os_real_path("/proc/self/exe");
    if (!path)
        path =
            os_real_path(strchr(program_name, '/') ? program_name
                                                   : os_find_program(program_name, getenv("PATH")));
    return str_or(path, program_name);
}

StrList os_self_command(void)
{
    const char *loader = runs_through_loader() ? os_real_path("/proc/self/exe") : NULL;
    return loader ? STRLIST(loader, program_path()) : STRLIST(program_path());
}

const char *os_program_folder(void)
{
    return path_parent(program_path());
}

OsResult os_load_library(const char *path, void **library)
{
    *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (*library)
        return os_result(OS_OK);
    const char *message = str_format("%s", str_or(dlerror(), ""));
    /* The message starts with the file that failed, which may be one that the library needs. */
    bool is_missing =
        str_starts(message, str_format("%s: cannot open shared object file: No such", path));
    return (OsResult){is_missing ? OS_NOT_FOUND : OS_FAILED, message};
}

OsFunction os_find_function(void *library, const char *name)
{
    void *address = dlsym(library, name);
    OsFunction function = NULL;
    memcpy(&function, &address, sizeof function);
    return function;
}

const char *os_variable(const char *name)
{
    return getenv(name);
}

long long os_monotonic_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

long long os_unix_time_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (long long)now.tv_sec * 1000000000 + now.tv_nsec;
}

long long os_unix_time(void)
{
    return time(NULL);
}

/* Without /dev/urandom the ids are only unique, which is all that they must be. */
static void fill_from_clock(unsigned char *bytes, size_t size)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    unsigned long long state =
        ((unsigned long long)now.tv_sec << 30 | (unsigned long long)now.tv_nsec) ^
        (unsigned long long)getpid() << 40;
    for (size_t i = 0; i < size; i++) {
        state = state * 6364136223846793005ULL + 1;
        bytes[i] = (unsigned char)(state >> 56);
    }
}

void os_random(void *data, size_t size)
{
    int source = open("/dev/urandom", O_RDONLY | O_CLOEXEC);
    if (source < 0 || read(source, data, size) != (ssize_t)size)
        fill_from_clock(data, size);
    if (source >= 0)
        close(source);
}

_Noreturn void os_exit_at_once(int code)
{
    _exit(code);
}

StrList os_variables(void)
{
    StrList variables = {0};
    for (char **variable = environ; *variable; variable++)
        strlist_add(&variables, *variable);
    return variables;
}
