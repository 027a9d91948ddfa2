#include "win/probe/own_toolkits.h"

#include "shared/os/files.h"
#include "shared/side.h"
#include "shared/tree/journalled.h"
#include "shared/tree/record.h"

static const char *usual_parent(void)
{
    return path_join(str_or(side_home(), ""), "toolkits");
}

const char *own_toolkit_folder(const char *cuda)
{
    return path_join(usual_parent(), str_format("cuda-%s", cuda));
}

const char *own_cudnn_folder(const char *cuda)
{
    return path_join(usual_parent(), str_format("cudnn-for-%s", cuda));
}

StrList own_toolkit_folders(void)
{
    if (!side_home())
        return (StrList){0};
    StrList candidates = {0};
    StrList names = os_subfolder_names(usual_parent());
    /* What is uninstalled or unfinished has a name with a dot in front. */
    FOR_EACH (const char *, name, names)
        if (**name != '.')
            strlist_add(&candidates, path_join(usual_parent(), *name));
    add_journalled_trees(side_state_folder(), &candidates);
    StrList folders = {0};
    FOR_EACH (const char *, folder, candidates)
        if (record_exists(*folder) && !strlist_has_nocase(folders, *folder))
            strlist_add(&folders, *folder);
    return folders;
}

StrList own_toolkit_lost_programs(const char *root)
{
    StrList lost = {0};
    Record record = {0};
    if (record_read(root, &record))
        return lost;
    FOR_EACH (const RecordedPart, part, record.parts) {
        if (!str_empty(part->replaced_by) || str_eq(part->name, "cudnn"))
            continue;
        FOR_EACH (const RecordedFile, file, part->files)
            if ((str_ends(file->path, ".dll") || str_ends(file->path, ".exe")) &&
                record_condition(root, file) == FILE_GONE)
                strlist_add(&lost, path_name(file->path));
    }
    return lost;
}
