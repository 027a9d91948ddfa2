#include "wsl/recovery/parts.h"

#include "shared/download/unpacking.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/recovery/places.h"
#include "shared/recovery/store.h"
#include "shared/tree/record.h"
#include "shared/tree/tree.h"
#include "wsl/install/mend_headers.h"
#include "wsl/os/linux.h"
#include "wsl/recovery/saved_files.h"

static const InventoryToolkit *counterpart(const Restoring *job, const InventoryToolkit *toolkit)
{
    return toolkit_counterpart(&job->profile->inventory, toolkit, &job->present);
}

const char *restored_toolkit_folder(const Restoring *job, const InventoryToolkit *toolkit)
{
    const InventoryToolkit *present = counterpart(job, toolkit);
    return linux_path_of_typed(present ? present->folder
                                       : toolkit_new_folder(&job->profile->inventory, toolkit));
}

typedef struct {
    Archive archive;
    const char *glibc;
} Saved;

static Error unpack_saved(Step *step)
{
    Saved *saved = step->context;
    Source source = {0};
    Error error = tree_make_parts_folder(step->path, &step->source);
    if (error)
        return error;
    if ((error = archives_unpack(&source, (Archives){&saved->archive, 1}, step->source)) ||
        (error = mend_headers(step, saved->glibc)))
        tree_discard_parts(step);
    return error;
}

static Error plan_saved(const Restoring *job, const InventoryToolkit *toolkit, const char *file,
                        Steps *steps)
{
    const char *folder = restored_toolkit_folder(job, toolkit);
    const Constraints *constraints = &job->request.constraints;

    Saved *saved = mem_alloc(sizeof *saved);
    saved->glibc = job->request.distro->toolkits.glibc;
    Archive *archive = &saved->archive;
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
                 .context = saved};
    const char *mending = mending_foreseen(toolkit->cuda, saved->glibc);
    if (mending)
        strlist_add(&step.description, mending);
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

typedef struct {
    Restoring *job;
    const InstallRequest *request;
} Installing;

static Error note_add_ons_left_out(void *context)
{
    const Installing *installing = context;
    FOR_EACH (const char *, sentence, installing->request->left_out)
        strlist_add_once(&installing->job->left_out, *sentence);
    return NULL;
}

Error restore_toolkit(Restoring *job, const void *item, Steps *steps)
{
    const InventoryToolkit *toolkit = item;
    const InventoryToolkit *present = counterpart(job, toolkit);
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
    InstallRequest *request = mem_copy(&job->request, sizeof *request);
    request->wishes = wishes;
    request->prefix = restored_toolkit_folder(job, toolkit);
    request->is_minimal = toolkit->is_minimal;
    Error error = install_toolkit(request, steps);
    strlist_extend(&job->notes, request->notes);
    job->goal = (Goal){.measure = note_add_ons_left_out,
                       .context = mem_copy(&(Installing){job, request}, sizeof(Installing))};
    return error;
}
