#include "wsl/os/mounts.h"

#include "shared/os/files.h"
#include "shared/os/task.h"

#include <string.h>

enum { WSLPATH_TIMEOUT_MS = 3000 };

/* Each container adds mounts with long options, so the table can outgrow the usual limit. */
enum { TABLE_LIMIT = 8 << 20 };

const char *mount_field_text(const char *field)
{
    Buffer text = {0};
    for (; *field; field++) {
        if (*field == '\\' && strspn(field + 1, "01234567") >= 3) {
            buffer_add_char(
                &text, (unsigned)((field[1] - '0') * 64 + (field[2] - '0') * 8 + (field[3] - '0')));
            field += 3;
        } else {
            buffer_add(&text, field, 1);
        }
    }
    return buffer_text(&text);
}

static const char *drive_path(const char *path)
{
    if (str_starts(path, "UNC\\"))
        path = str_format("\\%s", path + strlen("UNC"));
    return str_ends(path, "\\") ? mem_copy(path, strlen(path) - 1) : path;
}

Mounts mounts_parse(const char *table)
{
    Mounts mounts = {0};
    StrList lines = str_split(table, "\n");
    FOR_EACH (const char *, line, lines) {
        StrList fields = str_split(*line, " ");
        if (fields.count < 4)
            continue;
        Mount *mount = LIST_ADD(mounts);
        *mount = (Mount){.point = mount_field_text(fields.items[1]),
                         .type = fields.items[2],
                         .read_only = strlist_has(str_split(fields.items[3], ","), "ro")};
        /* In a 9p mount's options the path is raw, spaces included, and the source may be a tag. */
        const char *options = strstr(*line, "aname=drvfs");
        const char *path = options ? strstr(options, ";path=") : NULL;
        if (str_eq(mount->type, "9p") && path) {
            path += strlen(";path=");
            mount->windows_path = drive_path(str_until(path, ";,"));
        } else if (str_eq(mount->type, "drvfs")) {
            mount->windows_path = drive_path(mount_field_text(fields.items[0]));
        }
        mount->may_be_drive = mount->windows_path || (str_eq(mount->type, "virtiofs") &&
                                                      !str_starts(mount->point, "/run/wsl/") &&
                                                      !str_starts(mount->point, "/mnt/wslg"));
    }
    return mounts;
}

Mounts mounts_now(void)
{
    static Mounts mounts;
    static bool is_read;
    Bytes table;
    if (!is_read && !file_read("/proc/mounts", TABLE_LIMIT, &table).code)
        mounts = mounts_parse(table.data);
    is_read = true;
    return mounts;
}

/* Returns what follows the folder in the path, or NULL if the path is not inside it. */
static const char *inside(const char *path, const char *folder, char separator, bool any_case)
{
    size_t length = strlen(folder);
    if (length == 0 || strlen(path) < length || (path[length] && path[length] != separator))
        return NULL;
    bool starts =
        any_case ? str_eq_nocase(mem_copy(path, length), folder) : str_starts(path, folder);
    return starts ? path + length : NULL;
}

const char *mounts_linux_path(Mounts mounts, const char *windows_path)
{
    const char *path = str_replace(windows_path, "/", "\\");
    path = str_or(str_after(path, "\\\\?\\"), path);
    /* The first match is WSL's own mount; later ones are Docker's and the like. */
    FOR_EACH (const Mount, mount, mounts) {
        const char *rest =
            mount->windows_path ? inside(path, mount->windows_path, '\\', true) : NULL;
        if (rest)
            return str_format("%s%s", mount->point, str_replace(rest, "\\", "/"));
    }
    return NULL;
}

static const Mount *mount_holding(Mounts mounts, const char *linux_path)
{
    const Mount *deepest = NULL;
    FOR_EACH (const Mount, mount, mounts)
        if (inside(linux_path, mount->point, '/', false) &&
            (!deepest || strlen(mount->point) >= strlen(deepest->point)))
            deepest = mount;
    return deepest;
}

bool mounts_on_drive(Mounts mounts, const char *linux_path)
{
    const Mount *mount = mount_holding(mounts, linux_path);
    return mount && mount->may_be_drive;
}

const char *mounts_windows_path(Mounts mounts, const char *linux_path)
{
    const Mount *deepest = mount_holding(mounts, linux_path);
    if (!deepest || !deepest->windows_path)
        return NULL;
    const char *rest = str_or(linux_path + strlen(deepest->point), "/");
    return str_format("%s%s", deepest->windows_path, str_replace(rest, "/", "\\"));
}

const char *run_wslpath(const char *option, const char *path)
{
    const char *program = file_exists("/usr/bin/wslpath") ? "/usr/bin/wslpath" : "/bin/wslpath";
    Task task =
        task_start(&(OsCommand){.argv = STRLIST(program, option, path)}, WSLPATH_TIMEOUT_MS);
    task_finish(&task);
    const char *answer = str_trim(mem_copy(task.state.output.data, task.state.output.size));
    return task_succeeded(&task) && *answer ? answer : NULL;
}

static bool has_unnamed_drive(void)
{
    Mounts mounts = mounts_now();
    FOR_EACH (const Mount, mount, mounts)
        if (mount->may_be_drive && !mount->windows_path)
            return true;
    return false;
}

const char *to_linux_path(const char *windows_path)
{
    const char *path = mounts_linux_path(mounts_now(), windows_path);
    if (path || !has_unnamed_drive() || !path_is_windows_absolute(windows_path))
        return path;
    return run_wslpath("-u", windows_path);
}

const char *to_windows_path(const char *linux_path)
{
    const char *path = mounts_windows_path(mounts_now(), linux_path);
    if (path || !has_unnamed_drive())
        return path;
    path = run_wslpath("-w", linux_path);
    return path && path[1] == ':' ? path : NULL;
}
