/* The step that puts a toolkit's parts into its folder. */
#include "shared/install/toolkit_install.h"

#include "shared/download/unpacking.h"
#include "shared/install/own_side.h"
#include "shared/install/target.h"
#include "shared/os/files.h"
#include "shared/tree/own_side.h"
#include "shared/tree/tree.h"

void leave_out_add_on(InstallRequest *request, const char *name, Error cause)
{
    bool is_nccl = str_eq(name, "nccl");
    (is_nccl ? &request->wishes.nccl : &request->wishes.cudnn)->is_wanted = false;
    strlist_add(&request->left_out,
                str_format(TR("%s is left out. %s To add it later: wslcuda install %s"),
                           is_nccl ? "NCCL" : "cuDNN", cause,
                           str_format("%s%s", name, target_option())));
}

static Archives packed_archives(const ToolkitInstall *install)
{
    Archives packed = {0};
    FOR_EACH (const Archive, archive, install->archives)
        if (!str_eq(archive->name, RUNFILE_PART))
            *LIST_ADD(packed) = *archive;
    return packed;
}

static const char *key_of(const Archive *archive)
{
    return str_format("%s=%s", archive->name, str_or(archive->version, ""));
}

static Error finish_part(const Archive *archive, const char *parts)
{
    const char *part = path_join(parts, archive->name);
    if (archive->error)
        return archive->error;
    if (archive->stays_packed)
        return side_linux_extras->unpack_wheel(archive->file, part);
    return archive->url ? NULL : own_file_check(archive, part);
}

/* An add-on that fails leaves the step. It is an error only if no archive remains. */
static Error unpack(ToolkitInstall *install, Step *step)
{
    Archives packed = packed_archives(install);
    Error error = archives_unpack(&install->request->source, packed, step->source);
    if (error)
        return error;
    StrList lost = {0};
    StrList causes = {0};
    FOR_EACH (const Archive, archive, packed) {
        if (!(error = finish_part(archive, step->source)))
            continue;
        if (!archive->is_optional)
            return error;
        leave_out_add_on(install->request, archive->name, error);
        strlist_add(&lost, key_of(archive));
        strlist_add(&causes, error);
    }
    StrList keys = step->keys;
    step->keys = (StrList){0};
    FOR_EACH (const char *, key, keys)
        if (!strlist_has(lost, *key))
            strlist_add(&step->keys, *key);
    return lost.count > 0 && lost.count == install->archives.count ? str_join(causes, " ") : NULL;
}

static Error prepare(Step *step)
{
    ToolkitInstall *install = step->context;
    Error error = tree_make_parts_folder(install->prefix, &step->source);
    if (error)
        return error;
    if (side_linux_extras)
        error = side_linux_extras->make_parts(install, step);
    if (!error)
        error = unpack(install, step);
    if (!error && side_linux_extras)
        error = side_linux_extras->mend(step, install->request->distro->toolkits.glibc);
    if (error)
        tree_discard_parts(step);
    return error ? str_format(TR("%s Nothing was installed."), error) : NULL;
}

Error add_toolkit_step(ToolkitInstall *install, Steps *steps)
{
    const char *mending = side_linux_extras ? side_linux_extras->mending_line(install) : NULL;
    bool has_archives = install->archives.count > 0 || install->lacks_manifest;
    if (!has_archives && !mending)
        return NULL;
    Step step = {.kind = STEP_TREE,
                 .as_root = os_needs_root(install->prefix),
                 .path = install->prefix,
                 .before.exists = folder_exists(install->prefix),
                 .new_folders = missing_folders_of(install->prefix),
                 .description = install->lines,
                 .id = random_id(),
                 .prepare = prepare,
                 .context = install};
    if (side_linux_extras)
        side_linux_extras->plan_parts(install, &step);
    FOR_EACH (const Archive, archive, install->archives)
        strlist_add(&step.keys, key_of(archive));
    if (mending)
        strlist_add(&step.description, mending);
    if (has_archives)
        strlist_add(&step.description,
                    TR("NVIDIA's licence applies: https://docs.nvidia.com/cuda/eula/"));
    Error error = has_archives && !install->lacks_manifest
                      ? describe_space(install->request, install->archives, &step)
                      : NULL;
    *LIST_ADD(*steps) = step;
    if (install->request->is_dry_run)
        return NULL;
    /* It would stop the step as well, but only after the downloads. */
    error = str_or(error, side_refuse_files_in_use(install->prefix));
    return error ? error : archives_lacking_tool(packed_archives(install));
}
