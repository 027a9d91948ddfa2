#include "wsl/tree/links.h"

#include "shared/os/files.h"
#include "shared/tools/tools.h"
#include "shared/tree/record.h"
#include "shared/tree/tree.h"
#include "wsl/os/linux.h"

#include <errno.h>
#include <unistd.h>

enum { DEEPEST = 32 };

static Error link_folder(const char *toolkit, const char *part, const char *folder, int depth)
{
    OsResult result = folder_make_all(path_join(part, folder));
    const char *source = path_join(toolkit, folder);
    StrList names = {0};
    Error error = depth < DEEPEST ? cannot_read(source, os_list_folder(source, &names)) : NULL;
    strlist_sort(&names);
    for (size_t i = 0; i < names.count && !result.code && !error; i++) {
        const char *path = *folder ? path_join(folder, names.items[i]) : names.items[i];
        const char *original = path_join(toolkit, path);
        const char *target = os_link_target(original);
        if (str_eq(path, OWN_FOLDER) || str_starts(path, "nsight") || str_eq(path, "samples") ||
            str_eq(path, "doc"))
            continue;
        /* nvcc takes its toolkit from where it really lies. */
        if (str_eq(path, "bin/nvcc"))
            error =
                run_tool(STRLIST("cp", "-L", "--", original, path_join(part, path)), (StrList){0});
        else if (folder_exists(original) && (!target || !link_stays_inside(path, target)))
            error = link_folder(toolkit, part, path, depth + 1);
        else if (symlink(target && link_stays_inside(path, target) ? target : original,
                         path_join(part, path)) != 0)
            result = result_of_errno(errno);
    }
    return result.code ? cannot_write(part, result) : error;
}

Error tree_link_part(const char *toolkit, const char *part)
{
    return link_folder(toolkit, part, "", 0);
}
