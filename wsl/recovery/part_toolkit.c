#include "wsl/recovery/parts.h"

#include "shared/os/files.h"
#include "shared/recovery/store.h"
#include "wsl/os/home.h"
#include "wsl/recovery/recovery.h"
#include "wsl/tree/record.h"
#include "wsl/tree/tree.h"

/* One that lay outside the home goes into it, where it needs no root. */
const char *restored_toolkit_folder(const Restoring *job, const InventoryToolkit *toolkit)
{
    const InventoryToolkit *present = inventory_toolkit(&job->present, toolkit->cuda);
    if (present || str_starts(toolkit->folder, "~/"))
        return linux_path_of_typed((present ? present : toolkit)->folder);
    return str_format("%s/.local/cuda-%s", user_home(), toolkit->cuda);
}

static Error unpack_saved(Step *step)
{
    Source source = {0};
    Error error = tree_make_parts_folder(step->path, &step->source);
    if (!error && (error = archives_unpack(&source, (Archives){step->context, 1}, step->source)))
        tree_discard_parts(step);
    return error;
}

static Error plan_saved(const Restoring *job, const InventoryToolkit *toolkit, const char *file,
                        Steps *steps)
{
    const char *folder = restored_toolkit_folder(job, toolkit);
    const Constraints *constraints = &job->request.constraints;

    Archive *archive = mem_alloc(sizeof *archive);
    *archive = (Archive){
        .name = SAVED_PART, .file = file, .sha256 = saved_digest(file), .size = file_size(file)};
    if (!folder_is_free(folder))
        return str_format(TR("%s is not empty."), folder);
    Step step = {.kind = STEP_TREE,
                 .path = folder,
                 .before.exists = folder_exists(folder),
                 .keys = STRLIST(str_format(SAVED_PART "=%s", toolkit->cuda)),
                 .new_folders = missing_folders_of(folder),
                 .description =
                     STRLIST(str_format(TR("%s, from %s"), inventory_toolkit_text(toolkit), file)),
                 .id = random_id(),
                 .prepare = unpack_saved,
                 .context = archive};
    if (!driver_runs(constraints, toolkit->cuda) || !cuda_serves_gpus(constraints, toolkit->cuda))
        strlist_add(
            &step.description,
            TR("It does not fit this driver and GPU. wslcuda install cuda gets one that does."));
    Error error = str_or(archives_lacking_tool((Archives){archive, 1}),
                         describe_space(&job->request, (Archives){archive, 1}, &step));
    *LIST_ADD(*steps) = step;
    return error;
}

static Wish wish_for(const char *recorded, const char *present)
{
    return (Wish){.is_wanted = !str_empty(recorded) && str_empty(present), .version = recorded};
}

Error restore_toolkit(Restoring *job, const void *item, Steps *steps)
{
    const InventoryToolkit *toolkit = item;
    const InventoryToolkit *present = inventory_toolkit(&job->present, toolkit->cuda);
    const char *saved = present ? NULL : find_saved(job, saved_toolkit_name(toolkit));
    if (saved)
        return plan_saved(job, toolkit, saved, steps);
    Wishes wishes = {.cuda = {.is_wanted = !present, .version = toolkit->cuda},
                     .cudnn = wish_for(toolkit->cudnn, present ? present->cudnn : NULL),
                     .nccl = wish_for(toolkit->nccl, present ? present->nccl : NULL)};
    if (present && !wishes.cudnn.is_wanted && !wishes.nccl.is_wanted)
        return NULL;
    if (present && !record_exists(restored_toolkit_folder(job, toolkit)))
        return str_format(TR("%s stays as it is. wslcuda install cudnn nccl adds what it lacks."),
                          present->folder);
    /* The toolkit is worth having without an add-on that cannot be had. */
    for (Error first = NULL;;) {
        InstallRequest *request = mem_copy(&job->request, sizeof *request);
        request->wishes = wishes;
        request->prefix = restored_toolkit_folder(job, toolkit);
        request->is_minimal = toolkit->is_minimal;
        *steps = (Steps){0};
        Error error = install_toolkit(request, steps);
        strlist_extend(&job->notes, request->notes);
        if (!error && first)
            strlist_add_once(&job->left_out,
                             str_format(TR("An add-on of CUDA %s. %s"), toolkit->cuda, first));
        if (!error || (!wishes.nccl.is_wanted && !wishes.cudnn.is_wanted))
            return error;
        first = error;
        *(wishes.nccl.is_wanted ? &wishes.nccl : &wishes.cudnn) = (Wish){0};
    }
}
