#include "wsl/download/source.h"

#include "shared/base/quote.h"
#include "shared/base/version.h"
#include "shared/compat/archives.h"
#include "shared/os/files.h"
#include "shared/side.h"
#include "wsl/download/cache.h"
#include "wsl/download/manifest.h"
#include "wsl/os/mounts.h"

#include <string.h>

enum { WAIT_MS = 50 };

StrList cache_products(void)
{
    return STRLIST("cuda", "cudnn", "nccl");
}

Error cache_folder(const Settings *settings, const char **folder)
{
    *folder = side_home() ? path_join(side_home(), "cache") : NULL;
    if (settings->cache)
        *folder = path_is_windows_absolute(settings->cache) ? to_linux_path(settings->cache)
                                                            : settings->cache;
    if (*folder)
        return NULL;
    return settings->cache ? str_format(TR("The cache, %s, is on a drive that is not mounted here. "
                                           "Mount it, or run: wslcuda config unset " CACHE_SETTING),
                                        settings->cache)
                           : TR("There is no folder for the cache. Set WSLCUDA_HOME or HOME.");
}

Error source_open(const char *mirror, bool is_offline, Source *source)
{
    Settings settings = settings_load_and_tell(side_home());
    Error error = mirror ? settings_literal(MIRROR_SETTING, mirror, &mirror) : NULL;
    if (error)
        return str_format("--mirror: %s", error);
    mirror = str_or(mirror, str_or(settings.mirror, NVIDIA_DOWNLOADS));
    *source = (Source){.base = mirror,
                       .in_china = str_eq_nocase(mirror, "cn"),
                       .torch_index = settings.torch_index,
                       .is_offline = is_offline,
                       .downloader.stall_seconds = settings.stall_timeout};
    if (source->in_china)
        source->base = NVIDIA_DOWNLOADS_CN;
    while (str_ends(source->base, "/"))
        source->base = mem_copy(source->base, strlen(source->base) - 1);
    return cache_folder(&settings, &source->cache);
}

PackageSources source_of_packages(const Source *source)
{
    return (PackageSources){source->in_china, source->torch_index, source->is_offline};
}

static const char *cached(const Source *source, const char *product, const char *name)
{
    return cache_place(path_join(path_join(source->cache, product), path_name(name)));
}

static const char *address(const Source *source, const char *product, const char *name)
{
    return str_format("%s/%s/redist/%s", source->base, product, name);
}

/* That the server has no such file is no error; *found tells. */
static Error fetch(Source *source, const char *url, const char *path, bool *found)
{
    Download download = {.url = url, .path = path};
    Error error = downloader_add(&source->downloader, &download);
    while (!error && (download.state == DOWNLOAD_WAITING || download.state == DOWNLOAD_RUNNING))
        downloader_step(&source->downloader, WAIT_MS);
    downloader_stop(&source->downloader);
    *found = !error && download.state == DOWNLOAD_DONE;
    return error || download.is_not_found ? error : download.error;
}

static void add_labels_in(StrList *labels, const char *text)
{
    while ((text = str_behind(text, "redistrib_"))) {
        const char *name = mem_copy(text, strspn(text, "0123456789.-_cudajson"));
        if (str_ends(name, ".json") && version_is_valid(name))
            strlist_add_once(labels, mem_copy(name, strlen(name) - strlen(".json")));
    }
}

/* Newest first. For NCCL the server's listing counts, and the table only where there is none. */
static Error candidate_labels(Source *source, const Order *order, StrList *labels)
{
    StrList all = str_eq(order->product, "nccl") ? (StrList){0} : archive_labels(order->product);
    Error error = NULL;
    add_labels_in(&all, str_join(folder_names(path_join(source->cache, order->product)), " "));
    if (str_eq(order->product, "nccl") && !source->is_offline && !source->uses_no_network) {
        const char *listing = cache_give_up_file(cached(source, order->product, "index.html"));
        bool found = false;
        error = fetch(source, address(source, order->product, ""), listing, &found);
        StrList listed = {0};
        add_labels_in(&listed, file_text(listing));
        if (listed.count == 0)
            listed = archive_labels(order->product);
        FOR_EACH (const char *, label, listed)
            strlist_add_once(&all, *label);
        cache_give_up_file(listing);
    }
    if (version_length(order->version) >= 2)
        strlist_add_once(&all, version_length(order->version) == 2
                                   ? str_format("%s.0", order->version)
                                   : order->version);
    FOR_EACH (const char *, label, all) {
        const char *cuda = str_behind(*label, "cuda");
        if ((order->version ? !version_is_of(*label, order->version)
                            : !version_is_between(*label, NULL, order->newest)) ||
            (cuda && version_part(cuda, 0) != version_part(order->cuda, 0)))
            continue;
        const char **slot = LIST_ADD(*labels);
        for (; slot > labels->items && version_compare(slot[-1], *label) < 0; slot--)
            *slot = slot[-1];
        *slot = *label;
    }
    return error;
}

static Error read_manifest(const char *path, const Order *order, Archives *archives)
{
    Bytes bytes;
    OsResult result = file_read(path, MANIFEST_LIMIT, &bytes);
    *archives = (Archives){0};
    return result.code ? str_format(TR("It cannot be read: %s."), result.text)
                       : manifest_parse(bytes, order->components, order->cuda, archives);
}

/* Gives no archives if there is no such manifest. A manifest never changes, so a cached one counts.
 */
static Error try_label(Source *source, const Order *order, const char *label, Archives *archives)
{
    const char *name = str_format("redistrib_%s.json", label);
    const char *path = cached(source, order->product, name);
    const char *url = address(source, order->product, name);
    if (file_exists(path) && !read_manifest(path, order, archives))
        return NULL;
    *archives = (Archives){0};
    if (source->is_offline || source->uses_no_network)
        return NULL;
    bool found = false;
    path = cache_give_up_file(path);
    Error error = fetch(source, url, path, &found);
    if (!found || !(error = read_manifest(path, order, archives)))
        return error;
    cache_give_up_file(path);
    return str_format(TR("The manifest %s is unusable. %s"), url_without_password(url), error);
}

static Error nothing_found(const Source *source, const Order *order)
{
    const char *name = str_trim(str_format("%s %s", order->product, str_or(order->version, "")));
    if (!str_eq(order->product, "cuda"))
        name = str_format(TR("%s for CUDA %s"), name, order->cuda);
    if (source->is_offline)
        return str_format(TR("%s is not in the cache, %s. Leave out --offline."), name,
                          source->cache);
    return str_format(TR("%s has no manifest of %s. Name another version, or download the file "
                         "yourself and give it with --from."),
                      url_without_password(source->base), name);
}

Error source_resolve(Source *source, const Order *order, const char **label, Archives *archives)
{
    StrList labels = {0};
    if (source->prefers_cache && !source->uses_no_network) {
        Source cache_alone = *source;
        cache_alone.uses_no_network = true;
        if (!source_resolve(&cache_alone, order, label, archives))
            return NULL;
    }
    Error error = candidate_labels(source, order, &labels);
    Archives found = {0};
    for (size_t i = 0; i < labels.count && !error && found.count == 0; i++) {
        *label = labels.items[i];
        error = try_label(source, order, *label, &found);
    }
    if (error || found.count == 0)
        return error ? error : nothing_found(source, order);
    FOR_EACH (Archive, archive, found) {
        archive->url = address(source, order->product, archive->file);
        archive->file = cached(source, order->product, archive->file);
        *LIST_ADD(*archives) = *archive;
    }
    return NULL;
}
