#include "wsl/shell/syntax.h"

#include "shared/os/files.h"
#include "shared/os/task.h"
#include "wsl/os/linux.h"

static StrList checker_of(const char *path)
{
    const char *name = path_name(path);
    if (str_ends(name, ".fish"))
        return STRLIST("fish", "--no-execute");
    if (str_contains(name, "zsh") || str_ends(name, "zprofile") || str_ends(name, "zlogin"))
        return STRLIST("zsh", "--no-rcs", "-n");
    if (str_contains(name, "csh") || str_eq(name, ".login"))
        return STRLIST("csh", "-f", "-n");
    /* A file that turns extglob on is not run, so it cannot. */
    return STRLIST("bash", "--norc", "-O", "extglob", "-n");
}

Seen syntax_is_valid(const char *path, Bytes content)
{
    enum { TIMEOUT_MS = 10000 };
    OsCommand command = {
        .argv = checker_of(path), .input = content, .environment = STRLIST("BASH_ENV")};
    command.argv.items[0] = os_find_program(command.argv.items[0], SYSTEM_PATH);
    if (!command.argv.items[0])
        return SEEN_UNKNOWN;
    Task task = task_start(&command, TIMEOUT_MS);
    task_finish(&task);
    return task.state.ended && !task.state.crashed ? seen_if(task.state.code == 0) : SEEN_UNKNOWN;
}

Error syntax_check_edit(const char *path, Bytes before, Bytes after)
{
    if (bytes_eq(before, after) || syntax_is_valid(path, after) != SEEN_NO ||
        syntax_is_valid(path, before) == SEEN_NO)
        return NULL;
    return str_format(TR("The edit would leave a syntax error in %s, so it is not made."), path);
}
