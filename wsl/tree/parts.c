/* Gets the parts of a tree ready. */
#include "wsl/tree/tree.h"

#include "shared/os/files.h"
#include "shared/side.h"
#include "shared/tools/tools.h"
#include "wsl/os/linux.h"
#include "wsl/tree/record.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEEPEST = 32 };

Error tree_make_parts_folder(const char *prefix, const char **folder)
{
    /* On the prefix's own file system, where that is the user's to write. */
    const char *near = path_parent(prefix);
    while (*near && !folder_exists(near))
        near = path_parent(near);
    const char *work = path_join(os_needs_root(prefix) ? side_state_folder() : near,
                                 str_format(".%s.wslcuda-parts", path_name(prefix)));
    os_remove_tree(work);
    *folder = path_join(work, "parts");
    OsResult result = folder_make_all(*folder);
    return cannot_make(*folder, result);
}

void tree_discard_parts(const Step *step)
{
    os_remove_tree(path_parent(step->source));
}

/* Goes by the names alone. A .. after a name could pass through another link, so it is refused. */
static bool stays_inside(const char *path, const char *target)
{
    long depth = (long)str_split(path, "/").count - 1;
    bool has_descended = false;
    StrList names = str_split(target, "/");
    FOR_EACH (const char *, name, names) {
        if (str_eq(*name, "..") && (has_descended || --depth < 0))
            return false;
        has_descended |= !str_eq(*name, "..") && !str_eq(*name, ".");
    }
    return *target != '/';
}

Error tree_accept_part(const char *unpacked, const char *part)
{
    StrList tops = folder_names(unpacked);
    const char *top = tops.count == 1 ? path_join(unpacked, tops.items[0]) : NULL;
    if (!top || os_link_target(top) || !folder_exists(top))
        return TR("It does not hold one top folder, as NVIDIA's archives do.");
    StrList files = files_below(top);
    FOR_EACH (const char *, file, files) {
        struct stat status;
        const char *target = os_link_target(path_join(top, *file));
        if (target ? !stays_inside(*file, target)
                   : lstat(path_join(top, *file), &status) != 0 || !S_ISREG(status.st_mode))
            return str_format(
                TR("Its entry %s is a special file, or a link that leaves the folder."), *file);
        if (str_starts(*file, OWN_FOLDER))
            return TR("It holds " OWN_FOLDER ", a name that wslcuda keeps for itself.");
    }
    OsResult result = os_rename(top, part);
    return cannot_make(part, result);
}

static Error link_folder(const char *toolkit, const char *part, const char *folder, int depth)
{
    OsResult result = folder_make_all(path_join(part, folder));
    StrList names = depth < DEEPEST ? folder_names(path_join(toolkit, folder)) : (StrList){0};
    Error error = NULL;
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
        else if (folder_exists(original) && (!target || !stays_inside(path, target)))
            error = link_folder(toolkit, part, path, depth + 1);
        else if (symlink(target && stays_inside(path, target) ? target : original,
                         path_join(part, path)) != 0)
            result = result_of_errno(errno);
    }
    return result.code ? cannot_write(part, result) : error;
}

Error tree_link_part(const char *toolkit, const char *part)
{
    return link_folder(toolkit, part, "", 0);
}

const char *tree_link_target(const char *root)
{
    Record record;
    const RecordedPart *links =
        record_read(root, &record) ? NULL : record_find(&record, LINKS_PART);
    for (size_t i = 0; links && i < links->files.count; i++) {
        const char *ending = str_format("/%s", links->files.items[i].path);
        const char *target = os_link_target(str_format("%s%s", root, ending));
        if (str_starts(target, "/") && str_ends(target, ending))
            return mem_copy(target, strlen(target) - strlen(ending));
    }
    return NULL;
}
