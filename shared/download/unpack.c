/* Each archive is downloaded, checked and unpacked in turn, and all archives side by side. */
#include "shared/download/source.h"

#include "shared/base/size.h"
#include "shared/download/cache.h"
#include "shared/download/digest.h"
#include "shared/download/progress.h"
#include "shared/download/unpacking.h"
#include "shared/os/ctrl_c.h"
#include "shared/os/files.h"
#include "shared/os/task.h"
#include "shared/side.h"
#include "shared/tree/own_side.h"
#include "shared/tree/tree.h"

#include <stdlib.h>

enum { MOST_CHILDREN = 8, WAIT_MS = 5, FLUSH_INTERVAL_MS = 100 };

typedef enum { FETCHING, TO_CHECK, CHECKING, TO_UNPACK, UNPACKING, FINISHED } Stage;

typedef struct {
    Archive *archive;
    Stage stage;
    bool has_old_bytes; /* From an earlier run, so a wrong checksum calls for one more download. */
    Download download;
    Task check, unpacking;
} ArchiveProgress;

typedef struct {
    Source *source;
    const char *folder;
    LIST(ArchiveProgress) items;
    int free_children;
    long long flushed_at;
} Pipeline;

static Error fetch(Pipeline *pipeline, ArchiveProgress *item)
{
    if (pipeline->source->is_offline)
        return str_format(TR("%s is not whole in the cache. Leave out --offline."),
                          path_name(item->archive->file));
    item->stage = FETCHING;
    item->download = (Download){.url = item->archive->url,
                                .path = item->archive->file,
                                .size = item->archive->size,
                                .learns_size = item->archive->size == 0};
    return downloader_add(&pipeline->source->downloader, &item->download);
}

static const char *raw_folder(const Pipeline *pipeline, const ArchiveProgress *item)
{
    return path_join(pipeline->folder, str_format(".%s", item->archive->name));
}

/* Else it is checked while it is unpacked, and used only if it passes. tar gets no unchecked
 * download; the reader of zips makes only plain files, inside its folder. */
static bool is_checked_first(const ArchiveProgress *item)
{
    if (item->archive->stays_packed)
        return true;
    return item->archive->url && (!side_is_windows || item->has_old_bytes);
}

static void start_child(Pipeline *pipeline, ArchiveProgress *item)
{
    pipeline->free_children--;
    if (item->stage == TO_CHECK)
        item->check = digest_start(item->archive->file);
    item->stage = item->stage == TO_CHECK && is_checked_first(item) ? CHECKING : UNPACKING;
    if (item->stage == CHECKING)
        return;
    folder_make_all(raw_folder(pipeline, item));
    item->unpacking = unpacking_start(item->archive->file, raw_folder(pipeline, item));
}

static const char *complaint_of(const Task *task)
{
    return task->process ? str_or(str_until(task->state.errors.data, "\r\n"), TR("it was stopped"))
                         : task->start.text;
}

static Error after_check(Pipeline *pipeline, ArchiveProgress *item)
{
    const char *name = path_name(item->archive->file);
    const char *digest = digest_of_task(&item->check);
    if (!digest)
        return str_format(TR("%s could not be checked: %s."), name, complaint_of(&item->check));
    if (str_eq_nocase(digest, item->archive->sha256)) {
        item->stage = item->archive->stays_packed ? FINISHED : TO_UNPACK;
        return NULL;
    }
    if (!item->archive->url)
        return str_format(TR("%s is damaged: it does not have the SHA-256 that was saved with it."),
                          item->archive->file);
    item->archive->file = cache_give_up_file(item->archive->file);
    if (!item->has_old_bytes)
        return str_format(TR("%s does not have the SHA-256 that its manifest gives, and was "
                             "deleted. If that happens again, the mirror or a proxy is at fault."),
                          name);
    item->has_old_bytes = false;
    return fetch(pipeline, item);
}

static Error after_unpacking(Pipeline *pipeline, ArchiveProgress *item)
{
    const char *name = path_name(item->archive->file);
    UnpackingEnd end = unpacking_end(&item->unpacking);
    Error error = item->archive->sha256 ? after_check(pipeline, item) : NULL;
    if (error)
        return error;
    if (end == UNPACKING_ESCAPES)
        return str_format(TR("%s holds paths that leave its folder."), name);
    if (end == UNPACKING_FILLS_DISK)
        return str_format(TR("The disk filled up while %s was unpacked. Free some space, or name "
                             "another folder with --prefix."),
                          name);
    if (end == UNPACKING_FAILED)
        return str_format(TR("%s could not be unpacked: %s."), name,
                          complaint_of(&item->unpacking));
    item->stage = FINISHED;
    error = tree_accept_part(raw_folder(pipeline, item),
                             path_join(pipeline->folder, item->archive->name));
    return error ? str_format(TR("%s is unusable. %s"), name, error) : NULL;
}

static Error advance(Pipeline *pipeline, ArchiveProgress *item)
{
    if (item->stage == FETCHING && item->download.state == DOWNLOAD_FAILED)
        return item->download.error;
    if (item->stage == FETCHING && item->download.state == DOWNLOAD_DONE)
        item->stage = TO_CHECK;
    if ((item->stage == CHECKING || item->stage == UNPACKING) && task_poll(&item->check) &&
        task_poll(&item->unpacking)) {
        pipeline->free_children++;
        return item->stage == CHECKING ? after_check(pipeline, item)
                                       : after_unpacking(pipeline, item);
    }
    return NULL;
}

/* In the order of the items, so that a child that is free goes to the largest that waits. */
static void start_children(Pipeline *pipeline)
{
    FOR_EACH (ArchiveProgress, item, pipeline->items)
        if ((item->stage == TO_CHECK || item->stage == TO_UNPACK) && pipeline->free_children > 0)
            start_child(pipeline, item);
}

static Error unless_optional(ArchiveProgress *item, Error error)
{
    if (!error || !item->archive->is_optional)
        return error;
    item->archive->error = error;
    item->stage = FINISHED;
    return NULL;
}

static int larger_first(const void *a, const void *b)
{
    long long difference =
        ((const ArchiveProgress *)b)->archive->size - ((const ArchiveProgress *)a)->archive->size;
    return (difference > 0) - (difference < 0);
}

static Error begin(Pipeline *pipeline, Archives archives)
{
    FOR_EACH (Archive, archive, archives)
        *LIST_ADD(pipeline->items) =
            (ArchiveProgress){.archive = archive, .stage = archive->sha256 ? TO_CHECK : TO_UNPACK};
    /* The largest takes longest to unpack, so it must not come last. */
    if (pipeline->items.count > 1)
        qsort(pipeline->items.items, pipeline->items.count, sizeof(ArchiveProgress), larger_first);
    Error error = NULL;
    FOR_EACH (ArchiveProgress, item, pipeline->items) {
        bool is_cached = file_exists(item->archive->file);
        item->has_old_bytes = is_cached || file_exists(cache_part_of(item->archive->file));
        if (!error && item->archive->url && !is_cached)
            error = unless_optional(item, fetch(pipeline, item));
    }
    return error;
}

static Progress measure(const Pipeline *pipeline, Progress progress)
{
    progress.total = progress.received = 0;
    progress.unpacked = 0;
    progress.archives = pipeline->items.count;
    FOR_EACH (const ArchiveProgress, item, pipeline->items) {
        progress.total += item->download.size;
        progress.received += item->download.received;
        progress.unpacked += item->stage == FINISHED;
    }
    return progress;
}

/* Once only unpacking is left, the disk can write meanwhile, and the last flush finds little to do.
 */
static void flush_early(Pipeline *pipeline)
{
    FOR_EACH (const ArchiveProgress, item, pipeline->items)
        if (item->stage != UNPACKING && item->stage != FINISHED)
            return;
    if (!pipeline->folder || os_monotonic_ms() < pipeline->flushed_at + FLUSH_INTERVAL_MS)
        return;
    side_flush_folder(pipeline->folder);
    pipeline->flushed_at = os_monotonic_ms();
}

/* On Windows a child also waits for the disk, since it flushes each file itself. */
static int most_children(void)
{
    int for_each_processor = side_is_windows ? 2 : 1;
    return (int)size_min((long long)os_processor_count() * for_each_processor, MOST_CHILDREN);
}

Error archives_unpack(Source *source, Archives archives, const char *folder)
{
    Pipeline pipeline = {.source = source,
                         .folder = folder,
                         .free_children = most_children(),
                         .flushed_at = os_monotonic_ms()};
    Progress progress = {0};
    ctrl_c_catch();
    Error error = begin(&pipeline, archives);
    while (!error && progress.unpacked < archives.count) {
        FOR_EACH (ArchiveProgress, item, pipeline.items)
            if (!error)
                error = unless_optional(item, advance(&pipeline, item));
        if (!error)
            start_children(&pipeline);
        downloader_step(&source->downloader, WAIT_MS);
        flush_early(&pipeline);
        progress = measure(&pipeline, progress);
        progress_show(&progress);
        if (ctrl_c_was_pressed())
            error = TR("Interrupted. Run the command again to go on from here.");
    }
    progress_end(&progress);
    downloader_stop(&source->downloader);
    FOR_EACH (ArchiveProgress, item, pipeline.items) {
        task_abandon(&item->check);
        task_abandon(&item->unpacking);
        task_finish(&item->check);
        task_finish(&item->unpacking);
    }
    ctrl_c_release();
    return error;
}
