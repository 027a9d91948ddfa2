/* The saved files, as a restore finds them. */
#include "wsl/recovery/parts.h"

#include "shared/os/files.h"
#include "shared/recovery/store.h"
#include "shared/side.h"
#include "shared/tools/tools.h"
#include "shared/tree/record.h"
#include "shared/tree/tree.h"
#include "wsl/os/linux.h"
#include "wsl/recovery/saved_files.h"

#include <errno.h>

static StrList saved_folders(const Restoring *job)
{
    return STRLIST(path_join(job->profile->folder, "saved"), store_files(side_home()));
}

const char *find_saved(const Restoring *job, const char *name)
{
    StrList folders = saved_folders(job);
    FOR_EACH (const char *, folder, folders)
        if (is_saved(*folder, name))
            return path_join(*folder, name);
    return NULL;
}

static void add_those_there(SavedPackages *found, const char *folder, SavedPackages listed)
{
    FOR_EACH (const SavedPackage, each, listed)
        if (is_saved(folder, each->file))
            *LIST_ADD(*found) =
                (SavedPackage){each->pin, path_join(folder, each->file), each->channel};
}

SavedList find_saved_packages(Restoring *job, const InventoryEnvironment *environment)
{
    SavedList found = {0};
    StrList folders = saved_folders(job);
    FOR_EACH (const char *, folder, folders) {
        SavedList list;
        Error error =
            saved_list_read(saved_list_path(*folder, job->profile->distro, environment), &list);
        if (error)
            strlist_add(&job->notes, error);
        add_those_there(&found.packages, *folder, list.packages);
        add_those_there(&found.tools, *folder, list.tools);
    }
    return found;
}

static Error copy_program(const char *file, const char *parts)
{
    const char *copy = str_format("%s/%s/bin/%s", parts, path_name(file), path_name(file));
    Error error = cannot_make(path_parent(copy), folder_make_all(path_parent(copy)));
    if (error || (error = run_tool(STRLIST("cp", "--", file, copy), (StrList){0})))
        return error;
    return chmod(copy, 0755) == 0 ? NULL : cannot_write(copy, result_of_errno(errno));
}

static Error prepare_tool(Step *step)
{
    Error error = saved_file_check(step->context);
    if (!error && !(error = tree_make_parts_folder(step->path, &step->source)) &&
        (error = copy_program(step->context, step->source)))
        tree_discard_parts(step);
    return error;
}

const char *saved_tool(const SavedList *saved, const char *tool, Steps *first)
{
    const SavedPackage *copy = saved_package(saved->tools, tool);
    if (!copy)
        return NULL;
    const char *name = path_name(copy->file);
    const char *folder = own_tool_folder(name);
    if (!strlist_has(STRLIST("uv", "micromamba", "conda"), name) || !folder_is_free(folder))
        return NULL;
    *LIST_ADD(*first) =
        (Step){.kind = STEP_TREE,
               .path = folder,
               .before.exists = folder_exists(folder),
               .new_folders = missing_folders_of(folder),
               .keys = STRLIST(str_format("%s=" SAVED_PART, name)),
               .description = STRLIST(str_format(TR("%s, from %s"), name, copy->file)),
               .id = random_id(),
               .prepare = prepare_tool,
               .context = (void *)copy->file};
    return own_tool_program(name);
}
