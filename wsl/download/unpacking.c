#include "shared/download/unpacking.h"

#include "shared/os/files.h"
#include "shared/tools/tools.h"

#include <limits.h>

static bool is_xz(const char *file)
{
    Bytes start;
    return os_read_past(file, 0, &start).code ? str_ends(file, "xz")
                                              : str_starts(start.data, "\xFD"
                                                                       "7zXZ");
}

static const char *package_of(const char *tool)
{
    if (str_eq(tool, "xz"))
        return "xz-utils";
    return str_eq(tool, "sha256sum") ? "coreutils" : tool;
}

Error archives_lacking_tool(Archives archives)
{
    FOR_EACH (const Archive, archive, archives) {
        StrList tools = STRLIST("tar", "sha256sum");
        if (!str_ends(archive->file, ".tar"))
            strlist_add(&tools, is_xz(archive->file) ? "xz" : "gzip");
        FOR_EACH (const char *, tool, tools)
            if (!find_tool(*tool))
                return str_format(
                    TR("Unpacking needs %s. Install it with: sudo apt-get install %s"), *tool,
                    package_of(*tool));
    }
    return NULL;
}

Task unpacking_start(const char *archive, const char *folder)
{
    StrList argv = STRLIST(find_tool("tar"), "--extract", "--force-local", "--no-same-owner",
                           "--no-same-permissions", "--directory", folder, "--file", archive);
    return task_start(&(OsCommand){.argv = argv, .environment = STRLIST("LC_ALL=C", "TAR_OPTIONS")},
                      LLONG_MAX / 2);
}

UnpackingEnd unpacking_end(const Task *task)
{
    const char *said = task->state.errors.data;
    if (str_contains(said, "Removing leading") || str_contains(said, "contains '..'"))
        return UNPACKING_ESCAPES;
    if (str_contains(said, "Wrote only") || str_contains(said, "No space left") ||
        str_contains(said, "quota exceeded"))
        return UNPACKING_FILLS_DISK;
    return task_succeeded(task) ? UNPACKED : UNPACKING_FAILED;
}
