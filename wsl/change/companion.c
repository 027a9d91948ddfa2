#include "wsl/change/companion.h"

#include "shared/base/quote.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/tree/record.h"
#include "shared/tree/tree.h"
#include "wsl/os/linux.h"
#include "wsl/os/mounts.h"

#include <errno.h>
#include <sys/stat.h>

#define LAUNCHER "bin/wslcuda"
#define COPY "libexec/wslcuda"

static const char *folder(void)
{
    return path_join(user_home(), ".local/share/wslcuda/program");
}

static const char *this_program(void)
{
    StrList self = os_self_command();
    return self.items[self.count - 1];
}

const char *companion_path_setting(void)
{
    return str_format("PATH=%s", path_parent(path_join(folder(), LAUNCHER)));
}

bool companion_is_installed(void)
{
    return record_exists(folder());
}

bool companion_is_found(const ShellFacts *shell)
{
    const char *found = os_find_program("wslcuda", str_or(shell->path, SYSTEM_PATH));
    return found && !mounts_windows_path(mounts_now(), found);
}

static const char *launcher_text(void)
{
    const char *copy = path_join(folder(), COPY);
    const char *installed = file_text(path_join(folder(), LAUNCHER));
    /* Run as the copy, this program does not know where the original is. */
    if (installed && file_is_same(this_program(), copy))
        return installed;
    const char *original = mounts_on_drive(mounts_now(), this_program()) ? this_program() : "";
    return str_format(
        "#!/bin/sh\n"
        "# Made by wslcuda setup.\n"
        "original=%s\n"
        "[ -x \"$original\" ] && exec \"$original\" \"$@\"\n"
        "[ -r \"$original\" ] && exec /lib64/ld-linux-x86-64.so.2 \"$original\" \"$@\"\n"
        "exec %s \"$@\"\n",
        *original ? quote_posix(original) : "''", quote_posix(copy));
}

static OsResult write_program(const char *path, Bytes content)
{
    OsResult result = folder_make_all(path_parent(path));
    if (!result.code)
        result = content.size > 0 ? os_write_file(path, content, OS_WRITE_QUICK)
                                  : os_result(OS_NOT_FOUND);
    return result.code || chmod(path, 0755) == 0 ? result : result_of_errno(errno);
}

static Error prepare(Step *step)
{
    Error error = tree_make_parts_folder(step->path, &step->source);
    if (error)
        return error;
    const char *part = path_join(step->source, "wslcuda");
    OsResult result = write_program(path_join(part, COPY), os_map_file(this_program()));
    if (!result.code)
        result = write_program(path_join(part, LAUNCHER), bytes_of(launcher_text()));
    return cannot_write(step->path, result);
}

void companion_plan(Steps *steps)
{
    if (str_eq(file_text(path_join(folder(), LAUNCHER)), launcher_text()) &&
        bytes_eq(os_map_file(path_join(folder(), COPY)), os_map_file(this_program())))
        return;
    *LIST_ADD(*steps) =
        (Step){.kind = STEP_TREE,
               .path = folder(),
               .before.exists = folder_exists(folder()),
               .keys = STRLIST("wslcuda=" WSLCUDA_VERSION),
               .new_folders = missing_folders_of(folder()),
               .description =
                   STRLIST(str_format(TR("wslcuda %s, from %s"), WSLCUDA_VERSION, this_program())),
               .id = random_id(),
               .prepare = prepare};
}
