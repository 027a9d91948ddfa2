#include "shared/cli/cli.h"

#include "shared/base/size.h"
#include "shared/commands/cache.h"
#include "shared/download/cache.h"
#include "shared/download/source.h"
#include "shared/handshake/peer.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/probe/file.h"
#include "shared/side.h"
#include "wsl/os/linux.h"
#include "wsl/os/mounts.h"

/* An earlier cache will do, and so will what an interrupted move has left. */
static Error check_target(const Cache *cache, const char *target)
{
    const char *fresh = path_join(target, "wslcuda-cache");
    StrList names = folder_names(target);
    bool is_foreign = file_exists(target) && !folder_exists(target);
    FOR_EACH (const char *, name, names)
        is_foreign |= !strlist_has(cache_products(), *name);
    if (is_foreign)
        return str_format(TR("%s is not empty. Name a new folder, such as %s."), target, fresh);
    StrList own;
    Error error = cache_downloads(target, CACHE_PROVE, &own);
    FOR_EACH (const char *, file, cache->files)
        if (!error && file_exists(path_join(target, *file)) && !strlist_has(own, *file))
            error = str_format(TR("%s is not wslcuda's, and a download has the same name. Name a "
                                  "new folder, such as %s."),
                               path_join(target, *file), fresh);
    return error;
}

static StrList transfer_words(const char *half, const char *from, const char *to)
{
    return STRLIST("wslcuda", half, from, to);
}

/* A step that fails is not taken back, so each half has its undo in the step before it. */
static void add_transfer(const Cache *cache, const char *target, Steps *steps)
{
    StrList making = STRLIST("mkdir", "-p");
    StrList products = cache_products();
    FOR_EACH (const char *, product, products)
        strlist_add(&making, path_join(target, *product));
    StrList unmaking = transfer_words("drop-copied-downloads", target, cache->folder);
    if (!folder_exists(target))
        strlist_add(&unmaking, target);
    *LIST_ADD(*steps) = (Step){.kind = STEP_COMMAND, .argv = making, .undo_argv = unmaking};
    *LIST_ADD(*steps) =
        (Step){.kind = STEP_COMMAND,
               .argv = transfer_words("copy-downloads", cache->folder, target),
               .undo_argv = transfer_words("copy-downloads", target, cache->folder),
               .description = STRLIST(str_format(TR("%zu downloads, %s. Any other file stays."),
                                                 cache->files.count, size_text(cache->bytes)))};
    *LIST_ADD(*steps) =
        (Step){.kind = STEP_COMMAND,
               .argv = transfer_words("drop-copied-downloads", cache->folder, target)};
}

/* The setting changes last, so that the same command finds what an interrupted one has left. */
static Error plan_move(const Cache *cache, const char *target, Steps *steps)
{
    if (str_starts(target, path_join(cache->folder, "")))
        return str_format(TR("%s lies inside the cache."), target);
    Error error = check_target(cache, target);
    if (error)
        return error;
    if (!folder_exists(path_parent(target)))
        return str_format(TR("The folder %s does not exist."), path_parent(target));
    Volume volume = probe_volume(target);
    if (!str_empty(volume.name) && volume.free_bytes < cache->bytes)
        return str_format(TR("%s has %s free, and the cache takes %s."), target,
                          size_text(volume.free_bytes), size_text(cache->bytes));
    add_transfer(cache, target, steps);
    /* Every distro reads the setting, and each may mount the drive elsewhere. */
    const char *on_windows = side_windows_peer() ? to_windows_path(target) : NULL;
    if (side_windows_peer() && !on_windows)
        print_wrapped(
            0, TR("That folder is inside this distro, so a reinstall deletes the downloads too."));
    const char *literal = NULL;
    error = settings_literal(CACHE_SETTING, str_or(on_windows, target), &literal);
    Step *setting =
        error ? NULL : steps_edit(steps, STEP_SETTINGS, settings_path(side_home()), &error);
    return setting ? step_put(setting, CACHE_SETTING, literal) : error;
}

typedef struct {
    Cache before;
    const char *target;
} Move;

static Error measure_move(void *context)
{
    const Move *move = context;
    Cache now;
    Error error = cache_read(CACHE_GLANCE, &now);
    if (error)
        return error;
    if (!str_eq(now.folder, move->target) && !file_is_same(now.folder, move->target))
        return str_format(TR("The cache is still %s."), now.folder);
    FOR_EACH (const char *, file, move->before.files)
        if (!strlist_has(now.files, *file))
            return str_format(TR("%s has not arrived in %s."), *file, now.folder);
    return str_eq(now.folder, move->before.folder) ? NULL
                                                   : cache_check_emptied(move->before.folder);
}

ExitCode command_cache_move(const Invocation *invocation)
{
    RunOptions options;
    Cache cache = {0};
    if (cache_begin_change(invocation, &options, &cache) != EXIT_DONE)
        return EXIT_INCOMPLETE;
    const char *typed = invocation->operands.items[0];
    if (path_is_windows_absolute(linux_path_of_typed(typed)))
        return exit_with(
            error_refused(str_format(TR("%s is on a drive that is not mounted here."), typed)));
    const char *target = full_path_of_typed(typed);
    ChangeSet change_set = {.command = invocation_text(invocation),
                            .goal = {.measure = measure_move, .context = &(Move){cache, target}}};
    Error error = str_eq(target, cache.folder) || file_is_same(target, cache.folder)
                      ? NULL
                      : error_refused(plan_move(&cache, target, &change_set.steps));
    return error ? exit_with(error) : runner_run(&change_set, &options);
}
