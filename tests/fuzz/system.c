/* The linker sends the product's calls of each function here to its stand-in. CMakeLists.txt takes
 * the names from this file. */
#include "tests/fuzz/machine.h"

#include "shared/cli/language.h"
#include "shared/os/files.h"
#include "wsl/os/child.h"
#include "wsl/os/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

/* The first declaration holds the stand-in to the real function's type. */
#define STAND_IN(Result, name)                                                                     \
    __typeof__(name) __wrap_##name;                                                                \
    Result __wrap_##name

__typeof__(open) __real_open;

/* Gives a real descriptor, so that the product's own reading code runs. */
STAND_IN(int, open)(const char *path, int flags, ...)
{
    if (!machine.is_on)
        return __real_open(path, flags, 0600);
    REQUIRE((flags & (O_ACCMODE | O_CREAT | O_TRUNC)) == O_RDONLY);
    const File *file = machine_file(machine_path(path));
    errno = ENOENT;
    if (!file)
        return -1;
    int descriptor = memfd_create("input", MFD_CLOEXEC);
    REQUIRE(pwrite(descriptor, file->content.data, file->content.size, 0) >= 0);
    return descriptor;
}

STAND_IN(OsResult, os_file_info)(const char *path, OsFileInfo *info)
{
    const char *target = machine_path(path);
    const File *file = machine_file(target);
    *info = (OsFileInfo){.is_folder = !file,
                         .is_executable = true,
                         .size = file ? (long long)file->content.size : 0,
                         .index = bytes_hash(bytes_of(target))};
    return file ? os_result(OS_OK) : machine_list(path, false, NULL);
}

STAND_IN(OsResult, os_list_folder)(const char *path, StrList *names)
{
    return machine_list(path, false, names);
}

STAND_IN(StrList, os_subfolder_names)(const char *path)
{
    StrList names = {0};
    machine_list(path, true, &names);
    return names;
}

STAND_IN(const char *, os_real_path)(const char *path)
{
    return !str_empty(path) && file_exists(path) ? str_or(machine_path(path), "/") : NULL;
}

STAND_IN(const char *, os_link_target)(const char *path)
{
    return machine_file(path) ? machine_file(path)->link : NULL;
}

STAND_IN(OsResult, os_write_file)(const char *path, Bytes content, OsWriteMode mode)
{
    machine_add_file(machine_path(path), content);
    return os_result(OS_OK);
}

STAND_IN(OsResult, os_create_file)(const char *path)
{
    return os_result(OS_READ_ONLY);
}

STAND_IN(OsResult, os_make_folder)(const char *path)
{
    return os_result(OS_OK);
}

STAND_IN(OsResult, os_remove_file)(const char *path)
{
    return os_result(OS_READ_ONLY);
}

STAND_IN(OsResult, os_remove_folder)(const char *path)
{
    return os_result(OS_READ_ONLY);
}

STAND_IN(OsResult, os_rename)(const char *from, const char *to)
{
    return os_result(OS_READ_ONLY);
}

/* Whatever a target reaches, the real machine stays as it is. */
STAND_IN(pid_t, fork)(void)
{
    fuzz_fail(__FILE__, __LINE__, "no program starts");
}

/* A process is the file with its output. */
STAND_IN(OsResult, os_start)(const OsCommand *command, OsProcess **process)
{
    const File *output = NULL;
    FOR_EACH (const char *, word, command->argv)
        output = output ? output : machine_file(path_join("/output", path_name(*word)));
    *process = output ? mem_copy(output, sizeof *output) : NULL;
    return os_result(output ? OS_OK : OS_NOT_FOUND);
}

STAND_IN(OsProcessState, os_poll)(OsProcess *process)
{
    Bytes content = ((const File *)process)->content;
    Bytes output = take_part(&content);
    return (OsProcessState){
        .ended = true, .output = output, .errors = take_part(&content), .code = content.size > 0};
}

STAND_IN(ChildEnd, child_run)(const Child *child)
{
    StrList lines = str_lines(file_text(path_join("/output", child->argv.items[0])));
    FOR_EACH (const char *, line, lines)
        child->watch(*line, child->context);
    return (ChildEnd){.code = 1};
}

STAND_IN(void, os_idle)(int milliseconds)
{
    machine.clock_ms += milliseconds + 100;
}

STAND_IN(long long, os_monotonic_ms)(void)
{
    return machine.clock_ms;
}

STAND_IN(void, os_random)(void *data, size_t size)
{
    memset(data, 0, size);
}

STAND_IN(const char *, os_variable)(const char *name)
{
    if (str_eq(name, "SHELL"))
        return "/bin/bash";
    return str_eq(name, "HOME") ? "/home/me" : NULL;
}

STAND_IN(void, side_set_variable)(const char *name, const char *value)
{
}

STAND_IN(bool, os_write_stream)(OsStream stream, const char *text)
{
    buffer_add_text(&machine.printed, text);
    return true;
}

STAND_IN(bool, os_enable_colour)(void)
{
    return false;
}

STAND_IN(int, os_terminal_width)(void)
{
    return 80;
}

/* NOLINTEND(misc-unused-parameters) */
