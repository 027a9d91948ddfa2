#include "shared/commands/cache.h"

#include "shared/base/size.h"
#include "shared/base/wrap.h"
#include "shared/download/source.h"
#include "shared/os/files.h"
#include "shared/side.h"

enum { SIZE_COLUMN = 12 };

static long long size_in(const Cache *cache, const char *file)
{
    return file_size(path_join(cache->folder, file));
}

Error cache_read(CacheCare care, Cache *cache)
{
    Settings settings = settings_load_and_tell(side_home());
    *cache = (Cache){0};
    Error error = cache_folder(&settings, &cache->folder);
    if (!error)
        error = cache_downloads(cache->folder, care, &cache->files);
    FOR_EACH (const char *, file, cache->files)
        cache->bytes += size_in(cache, *file);
    return error;
}

ExitCode command_cache_list(const Invocation *invocation)
{
    Cache cache;
    Error error = cache_read(CACHE_GLANCE, &cache);
    if (error)
        return exit_with(error);
    strlist_sort(&cache.files);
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

ExitCode cache_begin_change(const Invocation *invocation, RunOptions *options, Cache *cache)
{
    *options = invocation_run_options(invocation);
    Error error = runner_begin(options);
    if (!error)
        error = cache_read(CACHE_PROVE, cache);
    return exit_with(error);
}

Error cache_check_emptied(const char *folder)
{
    StrList left;
    Error error = cache_downloads(folder, CACHE_PROVE, &left);
    return error || left.count == 0 ? error
                                    : str_format(TR("The download %s is still there."),
                                                 path_join(folder, left.items[0]));
}

/* It is not journalled: undo could only stand in the way of the change before. */
ExitCode command_cache_clean(const Invocation *invocation)
{
    RunOptions options;
    Cache cache = {0};
    if (cache_begin_change(invocation, &options, &cache) != EXIT_DONE)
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
        print_wrapped(0, text);
        if (!options.dry_run && !runner_ask(&options, TR("Go ahead?")))
            return EXIT_REFUSED;
    }
    Error error = options.dry_run ? NULL : cache_remove(cache.folder, cache.files);
    if (error)
        return exit_with(error);
    Error miss = options.dry_run ? NULL : error_check_failed(cache_check_emptied(cache.folder));
    if (options.json)
        print_json(runner_outcome(steps, &options, false, (StrList){0}));
    return exit_with(miss);
}
