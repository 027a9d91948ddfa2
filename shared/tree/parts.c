/* Gets the parts of a tree ready. */
#include "shared/tree/tree.h"

#include "shared/os/files.h"
#include "shared/side.h"
#include "shared/tree/record.h"

#include <string.h>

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

/* A .. after a name could pass through another link, so it is refused. */
bool link_stays_inside(const char *path, const char *target)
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
        OsFileInfo info;
        const char *path = path_join(top, *file);
        if (os_entry_info(path, &info).code || info.is_special || info.is_folder ||
            (info.is_link && !link_stays_inside(*file, str_or(os_link_target(path), "/"))))
            return str_format(
                TR("Its entry %s is a special file, or a link that leaves the folder."), *file);
        if (str_starts(str_lower(*file), OWN_FOLDER))
            return TR("It holds " OWN_FOLDER ", a name that wslcuda keeps for itself.");
    }
    OsResult result = os_rename(top, part);
    return cannot_make(part, result);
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
