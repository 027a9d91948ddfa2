#include "shared/download/source.h"

#include "shared/base/quote.h"
#include "shared/base/version.h"
#include "shared/compat/archives.h"
#include "shared/download/cache.h"
#include "shared/download/fetch.h"
#include "shared/download/manifest.h"
#include "shared/os/files.h"
#include "shared/side.h"

#include <string.h>

Error cache_folder(const Settings *settings, const char **folder)
{
    *folder = side_home() ? path_join(side_home(), "cache") : NULL;
    /* A folder inside a distro is out of Windows' reach. */
    if (settings->cache && path_is_windows_absolute(settings->cache))
        *folder = side_path_of_windows(settings->cache);
    else if (settings->cache && !side_is_windows)
        *folder = settings->cache;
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
                       .conda_channel = settings.conda_channel,
                       .is_offline = is_offline,
                       .downloader.stall_seconds = settings.stall_timeout};
    source->is_own_mirror = !source->in_china && !str_eq(mirror, NVIDIA_DOWNLOADS);
    if (source->in_china)
        source->base = NVIDIA_DOWNLOADS_CN;
    while (str_ends(source->base, "/"))
        source->base = mem_copy(source->base, strlen(source->base) - 1);
    return cache_folder(&settings, &source->cache);
}

bool source_has_network(const Source *source)
{
    return !source->is_offline && !source->uses_no_network;
}

PackageSources source_of_packages(const Source *source)
{
    return (PackageSources){.in_china = source->in_china,
                            .torch_index = source->torch_index,
                            .is_offline = source->is_offline,
                            .conda_channel = source->conda_channel};
}

const char *source_cached(const Source *source, const char *product, const char *name)
{
    return cache_place(path_join(path_join(source->cache, product), path_name(name)));
}

static const char *address(const Source *source, const char *product, const char *name)
{
    return str_format("%s/%s/redist/%s", source->base, product, name);
}

static void add_labels_in(StrList *labels, const char *text)
{
    while ((text = str_behind(text, "redistrib_"))) {
        const char *name = mem_copy(text, strspn(text, "0123456789.-_cudajson"));
        if (str_ends(name, ".json") && version_is_valid(name))
            strlist_add_once(labels, mem_copy(name, strlen(name) - strlen(".json")));
    }
}

/* A mirror need not have a listing. If the server is down, the first manifest will say so. */
static StrList all_labels(Source *source, const char *product)
{
    StrList labels = {0};
    Bytes listing;
    if (!fetch_page(source, address(source, product, ""), &listing))
        add_labels_in(&labels, listing.data);
    if (labels.count == 0)
        labels = archive_labels(product);
    add_labels_in(&labels, str_join(folder_names(path_join(source->cache, product)), " "));
    return labels;
}

static bool suits(const Order *order, const char *label)
{
    const char *cuda = str_behind(label, "cuda");
    return (!order->version || version_is_of(label, order->version)) &&
           version_is_between(label, NULL, order->newest) &&
           (!cuda || version_agrees(cuda, order->cuda, 1));
}

/* Newest first. */
static StrList candidate_labels(Source *source, const Order *order)
{
    StrList all = all_labels(source, order->product);
    if (version_length(order->version) == 2)
        strlist_add_once(&all, str_format("%s.0", order->version));
    else if (version_length(order->version) > 2)
        strlist_add_once(&all, order->version);
    StrList labels = {0};
    FOR_EACH (const char *, label, all) {
        if (!suits(order, *label))
            continue;
        const char **slot = LIST_ADD(labels);
        for (; slot > labels.items && version_compare(slot[-1], *label) < 0; slot--)
            *slot = slot[-1];
        *slot = *label;
    }
    return labels;
}

static Error read_manifest(const char *path, const Order *order, Archives *archives)
{
    Bytes bytes;
    OsResult result = file_read(path, MANIFEST_LIMIT, &bytes);
    *archives = (Archives){0};
    return result.code ? str_format(TR("It cannot be read: %s."), result.text)
                       : manifest_parse(bytes, side_is_windows ? WINDOWS_PLATFORM : LINUX_PLATFORM,
                                        order->components, order->cuda, archives);
}

/* Gives no archives if there is no such manifest. A manifest never changes, so a cached one counts.
 */
static Error try_label(Source *source, const Order *order, const char *label, Archives *archives)
{
    const char *name = str_format("redistrib_%s.json", label);
    const char *path = source_cached(source, order->product, name);
    const char *url = address(source, order->product, name);
    if (file_exists(path) && !read_manifest(path, order, archives))
        return NULL;
    *archives = (Archives){0};
    if (!source_has_network(source))
        return NULL;
    path = cache_give_up_file(path);
    Download download = {.url = url, .path = path};
    Error error = downloader_finish(&source->downloader, &download);
    if (download.state != DOWNLOAD_DONE || !(error = read_manifest(path, order, archives)))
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
    if (side_is_windows && str_eq(order->product, "cuda"))
        return str_format(TR("%s has no manifest of %s. Name another version."),
                          url_without_password(source->base), name);
    return str_format(TR("%s has no manifest of %s. Name another version, or download the file "
                         "yourself and give it with --from."),
                      url_without_password(source->base), name);
}

Error source_resolve(Source *source, const Order *order, const char **label, Archives *archives)
{
    if (source->prefers_cache && !source->uses_no_network) {
        Source cache_alone = *source;
        cache_alone.uses_no_network = true;
        if (!source_resolve(&cache_alone, order, label, archives))
            return NULL;
    }
    StrList labels = candidate_labels(source, order);
    Error error = NULL;
    Archives found = {0};
    for (size_t i = 0; i < labels.count && !error && found.count == 0; i++) {
        *label = labels.items[i];
        error = try_label(source, order, *label, &found);
    }
    if (error || found.count == 0)
        return error ? error : nothing_found(source, order);
    FOR_EACH (Archive, archive, found) {
        archive->url = address(source, order->product, archive->file);
        archive->file = source_cached(source, order->product, archive->file);
        *LIST_ADD(*archives) = *archive;
    }
    return NULL;
}

bool source_is_in_doubt(Source *source, const Order *order, const char *label,
                        const Archive *archive)
{
    StrList labels = all_labels(source, order->product);
    FOR_EACH (const char *, other, labels) {
        Archives rivals = {0};
        if (str_eq(*other, label) || version_compare(*other, label) != 0 ||
            try_label(source, order, *other, &rivals))
            continue;
        FOR_EACH (const Archive, rival, rivals)
            if (str_eq(address(source, order->product, rival->file), archive->url) &&
                !str_eq(rival->sha256, archive->sha256))
                return true;
    }
    return false;
}
