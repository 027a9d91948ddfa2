/* Each archive is downloaded, checked and unpacked in turn, and all archives side by side. */
#include "download/source.h"

#include "base/size.h"
#include "change/commands.h"
#include "download/cache.h"
#include "download/digest.h"
#include "download/progress.h"
#include "os/files.h"
#include "os/linux.h"
#include "os/task.h"
#include "tree/tree.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_CHILDREN = 8, WAIT_MS = 5, FLUSH_INTERVAL_MS = 100 };

typedef enum { FETCHING, TO_CHECK, CHECKING, TO_UNPACK, UNPACKING, UNPACKED } Stage;

typedef struct {
    Archive archive;
    Stage stage;
    bool has_old_bytes; /* From an earlier run, so a wrong checksum calls for one more download. */
    Download download;
    Task check, unpacking;
} Job;

typedef struct {
    Source *source;
    const char *folder;
    LIST(Job) jobs;
    int free_children;
    long long flushed_at;
} Pipeline;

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

static Error fetch(Pipeline *pipeline, Job *job)
{
    if (pipeline->source->is_offline)
        return str_format(TR("%s is not whole in the cache. Leave out --offline."),
                          path_name(job->archive.file));
    job->stage = FETCHING;
    job->download =
        (Download){.url = job->archive.url, .path = job->archive.file, .size = job->archive.size};
    return downloader_add(&pipeline->source->downloader, &job->download);
}

static const char *raw_folder(const Pipeline *pipeline, const Job *job)
{
    return str_format("%s/.%s", pipeline->folder, job->archive.name);
}

static void start_child(Pipeline *pipeline, Job *job)
{
    pipeline->free_children--;
    if (job->stage == TO_CHECK)
        job->check = digest_start(job->archive.file);
    /* A download is checked first. A saved file is our own, and is checked while it is unpacked. */
    job->stage = job->stage == TO_CHECK && job->archive.url ? CHECKING : UNPACKING;
    if (job->stage == CHECKING)
        return;
    folder_make_all(raw_folder(pipeline, job));
    StrList argv = STRLIST(find_tool("tar"), "--extract", "--force-local", "--no-same-owner",
                           "--no-same-permissions", "--directory", raw_folder(pipeline, job),
                           "--file", job->archive.file);
    job->unpacking =
        task_start(&(OsCommand){.argv = argv, .environment = STRLIST("LC_ALL=C", "TAR_OPTIONS")},
                   LLONG_MAX / 2);
}

static const char *complaint_of(const Task *task)
{
    return task->process ? str_or(str_until(task->state.errors.data, "\n"), TR("it was stopped"))
                         : task->start.text;
}

static Error after_check(Pipeline *pipeline, Job *job)
{
    const char *name = path_name(job->archive.file);
    const char *digest = digest_of_task(&job->check);
    if (!digest)
        return str_format(TR("%s could not be checked: %s."), name, complaint_of(&job->check));
    if (str_eq_nocase(digest, job->archive.sha256)) {
        job->stage = TO_UNPACK;
        return NULL;
    }
    if (!job->archive.url)
        return str_format(TR("%s is damaged: it does not have the SHA-256 that was saved with it."),
                          job->archive.file);
    job->archive.file = cache_give_up_file(job->archive.file);
    if (!job->has_old_bytes)
        return str_format(TR("%s does not have the SHA-256 that its manifest gives, and was "
                             "deleted. If that happens again, the mirror or a proxy is at fault."),
                          name);
    job->has_old_bytes = false;
    return fetch(pipeline, job);
}

static Error after_unpacking(Pipeline *pipeline, Job *job)
{
    const char *name = path_name(job->archive.file);
    const char *said = job->unpacking.state.errors.data;
    Error error = job->archive.sha256 ? after_check(pipeline, job) : NULL;
    if (error)
        return error;
    if (str_contains(said, "Removing leading") || str_contains(said, "contains '..'"))
        return str_format(TR("%s holds paths that leave its folder."), name);
    if (str_contains(said, "Wrote only") || str_contains(said, "No space left") ||
        str_contains(said, "quota exceeded"))
        return str_format(TR("The disk filled up while %s was unpacked. Free some space, or name "
                             "another folder with --prefix."),
                          name);
    if (!task_succeeded(&job->unpacking))
        return str_format(TR("%s could not be unpacked: %s."), name, complaint_of(&job->unpacking));
    job->stage = UNPACKED;
    error =
        tree_accept_part(raw_folder(pipeline, job), path_join(pipeline->folder, job->archive.name));
    return error ? str_format(TR("%s is unusable. %s"), name, error) : NULL;
}

static Error advance(Pipeline *pipeline, Job *job)
{
    if (job->stage == FETCHING && job->download.state == DOWNLOAD_FAILED)
        return job->download.error;
    if (job->stage == FETCHING && job->download.state == DOWNLOAD_DONE)
        job->stage = TO_CHECK;
    if ((job->stage == CHECKING || job->stage == UNPACKING) && task_poll(&job->check) &&
        task_poll(&job->unpacking)) {
        pipeline->free_children++;
        Error error =
            job->stage == CHECKING ? after_check(pipeline, job) : after_unpacking(pipeline, job);
        if (error)
            return error;
    }
    if ((job->stage == TO_CHECK || job->stage == TO_UNPACK) && pipeline->free_children > 0)
        start_child(pipeline, job);
    return NULL;
}

static int larger_first(const void *a, const void *b)
{
    long long difference = ((const Job *)b)->archive.size - ((const Job *)a)->archive.size;
    return (difference > 0) - (difference < 0);
}

static Error begin(Pipeline *pipeline, Archives archives)
{
    FOR_EACH (const Archive, archive, archives)
        *LIST_ADD(pipeline->jobs) =
            (Job){.archive = *archive, .stage = archive->sha256 ? TO_CHECK : TO_UNPACK};
    /* The largest takes longest to unpack, so it must not come last. */
    if (pipeline->jobs.count > 1)
        qsort(pipeline->jobs.items, pipeline->jobs.count, sizeof(Job), larger_first);
    Error error = NULL;
    FOR_EACH (Job, job, pipeline->jobs) {
        bool is_cached = file_exists(job->archive.file);
        job->has_old_bytes = is_cached || file_exists(cache_part_of(job->archive.file));
        if (!error && job->archive.url && !is_cached)
            error = fetch(pipeline, job);
    }
    return error;
}

static Progress measure(const Pipeline *pipeline, Progress progress)
{
    progress.total = progress.received = 0;
    progress.unpacked = 0;
    progress.archives = pipeline->jobs.count;
    FOR_EACH (const Job, job, pipeline->jobs) {
        progress.total += job->download.size;
        progress.received += job->download.received;
        progress.unpacked += job->stage == UNPACKED;
    }
    return progress;
}

/* Once only tar is at work, the disk can write meanwhile, and the last flush finds little to do. */
static void flush_early(Pipeline *pipeline)
{
    FOR_EACH (const Job, job, pipeline->jobs)
        if (job->stage < UNPACKING)
            return;
    if (os_monotonic_ms() < pipeline->flushed_at + FLUSH_INTERVAL_MS)
        return;
    int folder = open(pipeline->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        syncfs(folder);
        close(folder);
    }
    pipeline->flushed_at = os_monotonic_ms();
}

Error archives_unpack(Source *source, Archives archives, const char *folder)
{
    Pipeline pipeline = {.source = source,
                         .folder = folder,
                         .free_children = (int)size_min(processor_count(), MOST_CHILDREN),
                         .flushed_at = os_monotonic_ms()};
    Progress progress = {0};
    ctrl_c_catch();
    Error error = begin(&pipeline, archives);
    while (!error && progress.unpacked < archives.count) {
        FOR_EACH (Job, job, pipeline.jobs)
            if (!error)
                error = advance(&pipeline, job);
        downloader_step(&source->downloader, WAIT_MS);
        flush_early(&pipeline);
        progress = measure(&pipeline, progress);
        progress_show(&progress);
        if (ctrl_c_was_pressed())
            error = TR("Interrupted. Run the command again to go on from here.");
    }
    progress_end(&progress);
    downloader_stop(&source->downloader);
    FOR_EACH (Job, job, pipeline.jobs) {
        task_abandon(&job->check);
        task_abandon(&job->unpacking);
        task_finish(&job->check);
        task_finish(&job->unpacking);
    }
    ctrl_c_release();
    return error;
}
