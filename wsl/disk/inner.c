#include "wsl/disk/inner.h"

#include "shared/base/size.h"
#include "shared/download/cache.h"
#include "shared/download/source.h"
#include "shared/install/uninstall.h"
#include "shared/os/files.h"
#include "shared/side.h"
#include "shared/steps/history.h"
#include "shared/steps/unfinished.h"
#include "shared/tree/record.h"
#include "wsl/disk/caches.h"
#include "wsl/os/mounts.h"
#include "wsl/os/space.h"

#include <stdlib.h>

/* For one cache. A look at a file on a Windows drive takes about a millisecond. */
enum { COUNTING_MS = 15000, COUNTING_ON_DRIVE_MS = 3000 };

static void add_kept(FoundCaches *found, const char *folder, const char *command)
{
    if (!folder_exists(folder))
        return;
    *LIST_ADD(*found) = (FoundCache){
        .owner = TR("Kept for undo"),
        .path = folder,
        .parts = STRLIST(folder),
        .command = uninstall_freeing_command(folder),
        .caution = str_format(TR("Without it, \"%s\" cannot be taken back."), command)};
}

static void add_kept_for_undo(FoundCaches *found)
{
    /* A change that was cut off still needs what it has set aside. */
    if (!side_state_folder() || unfinished_any(side_state_folder()))
        return;
    KeptFilesList uninstalled = uninstall_kept_files();
    FOR_EACH (const KeptFiles, kept, uninstalled)
        add_kept(found, kept->folder, kept->command);
    JournalEntries entries = {0};
    history_list(&entries);
    FOR_EACH (const JournalEntry, entry, entries) {
        Change change;
        if (entry->undone || history_read(entry, &change))
            continue;
        FOR_EACH (const Step, step, change.steps)
            if (step->kind == STEP_PACKAGES)
                add_kept(found, set_aside_folder(step->path, step->id), change.command);
    }
}

static CacheSpace measure_cache(const FoundCache *cache, long long end)
{
    bool on_drive = mounts_on_drive(mounts_now(), cache->path);
    long long deadline =
        size_min(os_monotonic_ms() + (on_drive ? COUNTING_ON_DRIVE_MS : COUNTING_MS), end);
    FolderSpace space = {0};
    FOR_EACH (const char *, part, cache->parts)
        add_folder_space(*part, deadline, &space);
    return (CacheSpace){.owner = cache->owner,
                        .path = cache->path,
                        .bytes = space.bytes,
                        .linked_bytes = space.linked_bytes,
                        .is_partial = space.is_partial,
                        .on_windows_drive = on_drive,
                        .command = cache->command,
                        .caution = cache->caution};
}

static CacheSpace measure_downloads(const Settings *settings)
{
    CacheSpace cache = {.owner = "wslcuda",
                        .command = "wslcuda cache clean",
                        .caution = TR("These are its downloads, which only --offline needs.")};
    StrList files = {0};
    if (cache_folder(settings, &cache.path) || cache_downloads(cache.path, CACHE_GLANCE, &files))
        return cache;
    FOR_EACH (const char *, file, files)
        cache.bytes += file_size(path_join(cache.path, *file));
    cache.on_windows_drive = mounts_on_drive(mounts_now(), cache.path);
    return cache;
}

static void add_unless_empty(InnerSpace *inner, CacheSpace cache)
{
    if (cache.bytes > 0 || cache.is_partial)
        *LIST_ADD(inner->caches) = cache;
}

static int larger_first(const void *a, const void *b)
{
    long long first = ((const CacheSpace *)a)->bytes;
    long long second = ((const CacheSpace *)b)->bytes;
    return (first < second) - (first > second);
}

InnerSpace measure_inner_space(void)
{
    Settings settings = settings_load(side_home());
    FoundCaches found = find_caches(settings.probe_timeout);
    add_kept_for_undo(&found);
    InnerSpace inner = {.used_bytes = root_used_bytes()};
    long long end = os_monotonic_ms() + COUNTING_LIMIT_MS;
    FOR_EACH (const FoundCache, cache, found)
        add_unless_empty(&inner, measure_cache(cache, end));
    add_unless_empty(&inner, measure_downloads(&settings));
    if (inner.caches.count > 0)
        qsort(inner.caches.items, inner.caches.count, sizeof(CacheSpace), larger_first);
    return inner;
}
