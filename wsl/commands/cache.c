#include "cli/cli.h"

#include "base/fold.h"
#include "base/size.h"
#include "commands/findings.h"
#include "commands/pass_on.h"
#include "download/source.h"
#include "link/mounts.h"
#include "os/files.h"
#include "probe/file.h"
#include "probe/probes.h"

enum { SIZE_COLUMN = 12 };

typedef struct {
    const char *folder;
    StrList files; /* Relative. */
    long long bytes;
} Cache;

static long long size_in(const Cache *cache, const char *file)
{
    return file_size(path_join(cache->folder, file));
}

/* Only what wslcuda itself has put there counts, since the folder can be anybody's. */
static bool is_download(const char *name)
{
    return str_starts(name, "redistrib_") || str_contains(name, "-archive.tar.") ||
           str_contains(name, "_x86_64.txz");
}

static Error read_cache(Cache *cache)
{
    Settings settings = settings_load_and_tell(side_home());
    *cache = (Cache){0};
    Error error = cache_folder(&settings, &cache->folder);
    StrList products = error ? (StrList){0} : cache_products();
    FOR_EACH (const char *, product, products) {
        StrList names = folder_names(path_join(cache->folder, *product));
        FOR_EACH (const char *, name, names) {
            if (!is_download(*name))
                continue;
            strlist_add(&cache->files, path_join(*product, *name));
            cache->bytes += size_in(cache, path_join(*product, *name));
        }
    }
    return error;
}

ExitCode command_cache_list(const Invocation *invocation)
{
    if (is_for_another_distro(invocation))
        return pass_on(invocation_words(invocation));
    Cache cache;
    Error error = read_cache(&cache);
    if (error)
        return exit_with(EXIT_INCOMPLETE, error);
    bool as_json = has_option(invocation, OPTION_JSON);
    json_t *files = json_array();
    FOR_EACH (const char *, file, cache.files) {
        json_array_append_new(files, json_pack("{sosI}", "path", json_text(*file), "bytes",
                                               (json_int_t)size_in(&cache, *file)));
        if (!as_json)
            print("%s%s\n", padded(size_text(size_in(&cache, *file)), SIZE_COLUMN), *file);
    }
    if (as_json)
        print_json(json_pack("{sisosIso}", "schema", 1, "path", json_text(cache.folder), "bytes",
                             (json_int_t)cache.bytes, "files", files));
    else
        print(TR("%s in %s\n"), size_text(cache.bytes), cache.folder);
    return EXIT_DONE;
}

static ExitCode begin(const Invocation *invocation, RunOptions *options, Cache *cache)
{
    *options = invocation_run_options(invocation);
    Error error = runner_begin(options);
    if (!error)
        error = read_cache(cache);
    return error ? exit_with(EXIT_INCOMPLETE, error) : EXIT_DONE;
}

/* It is not journalled: undo could only stand in the way of the change before. */
ExitCode command_cache_clean(const Invocation *invocation)
{
    RunOptions options;
    Cache cache = {0};
    if (is_for_another_distro(invocation))
        return pass_on(invocation_words(invocation));
    if (begin(invocation, &options, &cache) != EXIT_DONE)
        return EXIT_INCOMPLETE;
    Steps steps = {0};
    if (cache.files.count == 0) {
        print("%s\n", TR("The cache is empty."));
    } else {
        const char *text = str_format(TR("Delete %zu downloads, %s, from %s. Undo cannot bring "
                                         "them back; they can be downloaded again."),
                                      cache.files.count, size_text(cache.bytes), cache.folder);
        *LIST_ADD(steps) =
            (Step){.kind = STEP_TREE, .path = cache.folder, .description = STRLIST(text)};
        print_folded(0, text);
        if (!options.dry_run && !runner_ask(&options, TR("Go ahead?")))
            return EXIT_REFUSED;
    }
    FOR_EACH (const char *, file, cache.files) {
        OsResult result =
            options.dry_run ? os_result(OS_OK) : os_remove_file(path_join(cache.folder, *file));
        if (result.code)
            return exit_with(EXIT_INCOMPLETE, cannot_remove(*file, result));
    }
    if (options.json)
        print_json(runner_outcome(steps, &options, false, (StrList){0}));
    return EXIT_DONE;
}

static Error plan_move(const Cache *cache, const char *target, Steps *steps)
{
    if (str_starts(target, path_join(cache->folder, "")))
        return str_format(TR("%s lies inside the cache."), target);
    if (file_exists(target) && (!folder_exists(target) || folder_names(target).count > 0))
        return str_format(TR("%s is not empty. Name a new folder, such as %s."), target,
                          path_join(target, "wslcuda-cache"));
    if (!folder_exists(path_parent(target)))
        return str_format(TR("The folder %s does not exist."), path_parent(target));
    Volume volume = probe_volume(target);
    if (!str_empty(volume.name) && volume.free_bytes < cache->bytes)
        return str_format(TR("%s has %s free, and the cache takes %s."), target,
                          size_text(volume.free_bytes), size_text(cache->bytes));
    StrList products = cache_products();
    if (!folder_exists(target))
        *LIST_ADD(*steps) =
            (Step){.kind = STEP_COMMAND,
                   .argv = STRLIST("mkdir", target),
                   .undo_argv = STRLIST("rmdir", "--ignore-fail-on-non-empty", target)};
    FOR_EACH (const char *, product, products) {
        const char *from = path_join(cache->folder, *product);
        const char *to = path_join(target, *product);
        if (folder_exists(from))
            *LIST_ADD(*steps) = (Step){.kind = STEP_COMMAND,
                                       .argv = STRLIST("mv", "-T", from, to),
                                       .undo_argv = STRLIST("mv", "-T", to, from)};
    }
    /* Every distro reads the setting, and each may mount the drive elsewhere. */
    const char *on_windows = side_windows_peer() ? mounts_windows_path(mounts_now(), target) : NULL;
    if (side_windows_peer() && !on_windows)
        print_folded(
            0, TR("That folder is inside this distro, so a reinstall deletes the downloads too."));
    const char *literal = NULL;
    Error error = settings_literal(CACHE_SETTING, str_or(on_windows, target), &literal);
    Step *setting =
        error ? NULL : steps_edit(steps, STEP_SETTINGS, settings_path(side_home()), &error);
    return setting ? step_put(setting, CACHE_SETTING, literal) : error;
}

ExitCode command_cache_move(const Invocation *invocation)
{
    RunOptions options;
    Cache cache = {0};
    if (is_for_another_distro(invocation))
        return pass_on(invocation_words(invocation));
    if (begin(invocation, &options, &cache) != EXIT_DONE)
        return EXIT_INCOMPLETE;
    const char *typed = invocation->operands.items[0];
    if (path_is_windows_absolute(linux_path_of_typed(typed)))
        return exit_with(EXIT_REFUSED,
                         str_format(TR("%s is on a drive that is not mounted here."), typed));
    const char *target = full_path_of_typed(typed);
    Plan plan = {.command = invocation_text(invocation)};
    Error error = str_eq(target, cache.folder) || file_is_same(target, cache.folder)
                      ? NULL
                      : plan_move(&cache, target, &plan.steps);
    return error ? exit_with(EXIT_REFUSED, error) : runner_run(&plan, &options);
}
