#include "wsl/install/nccl.h"

#include "shared/base/quote.h"
#include "shared/base/version.h"
#include "shared/download/fetch.h"
#include "shared/download/simple_index.h"
#include "shared/indexes/indexes.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/plan/nvidia_wheels.h"
#include "shared/plan/package_commands.h"
#include "wsl/download/zip.h"
#include "wsl/os/linux.h"

#include <errno.h>
#include <unistd.h>

#define WHEEL ".whl"

/* In the cache a wheel is PROJECT-VERSION-SHA256.whl, so that it can be checked without its index.
 */
static Archive wheel_archive(const Source *source, const char *project, const char *version,
                             const char *sha256, const char *url)
{
    const char *name = str_format("%s-%s-%s" WHEEL, project, version, sha256);
    return (Archive){.name = "nccl",
                     .version = version,
                     .url = url,
                     .sha256 = sha256,
                     .file = source_cached(source, "nccl", name),
                     .stays_packed = true};
}

static void consider(Archive *best, Archive wheel, const Order *order)
{
    if ((!order->version || version_is_of(wheel.version, order->version)) &&
        (!best->file || version_compare(wheel.version, best->version) > 0))
        *best = wheel;
}

static Archive cached_wheel(const Source *source, const Order *order, const char *project)
{
    Archive best = {0};
    StrList names = folder_names(path_join(source->cache, "nccl"));
    FOR_EACH (const char *, name, names) {
        StrList fields = str_split(str_after(*name, str_format("%s-", project)), "-");
        if (fields.count == 2 && str_ends(*name, WHEEL))
            consider(&best,
                     wheel_archive(source, project, fields.items[0],
                                   str_until(fields.items[1], "."), NULL),
                     order);
    }
    return best;
}

/* Who has named a mirror is not sent to PyPI behind its back. Returns NULL then. */
static const char *index_of_pip(const Source *source)
{
    if (source->in_china)
        return PYPI_CN;
    ToolIndexes of_pip = user_indexes(os_variables()).pip;
    StrList lines = {0};
    strlist_extend(&lines, of_pip.of_files);
    strlist_extend(&lines, of_pip.of_variables);
    const char *index = source->is_own_mirror ? NULL : PYPI;
    FOR_EACH (const char *, line, lines)
        index = str_or(str_after(*line, "--index-url "), index);
    return index;
}

static Error listed_wheel(Source *source, const Order *order, const char *project, Archive *best)
{
    const char *index = index_of_pip(source);
    if (!index)
        return TR("With a mirror of your own, its wheel is sought only on an index that pip's "
                  "settings name.");
    const char *url = str_format("%s%s%s/", index, str_ends(index, "/") ? "" : "/", project);
    Bytes page;
    Error error = fetch_page(source, url, &page);
    IndexFiles files = simple_index_parse(page.data, url);
    FOR_EACH (const IndexFile, file, files) {
        StrList fields = str_split(file->name, "-");
        const char *version = fields.count > 1 ? fields.items[1] : "";
        if (str_ends(file->name, "x86_64" WHEEL) && file->sha256 && version_is_valid(version) &&
            !str_contains(version, "rc") && !str_contains(version, "dev"))
            consider(best, wheel_archive(source, project, version, file->sha256, file->url), order);
    }
    if (error || best->file)
        return error;
    return str_format(TR("%s lists no such wheel with its SHA-256."), url_without_password(url));
}

static Error find_wheel(Source *source, const Order *order, Archive *wheel)
{
    const char *project = str_until(nvidia_wheel_of("nccl", order->cuda), "=<>");
    if (!*project)
        return str_format(TR("NVIDIA has no wheel of it for CUDA %s."), order->cuda);
    if (source->prefers_cache || !source_has_network(source))
        *wheel = cached_wheel(source, order, project);
    if (wheel->file)
        return NULL;
    return source_has_network(source) ? listed_wheel(source, order, project, wheel)
                                      : TR("Its wheel is not there either.");
}

static bool is_beyond_doubt(Source *source, const Order *order, const char *label, Archives found)
{
    /* One that is whole in the cache has passed its check. */
    return file_size(found.items[0].file) == found.items[0].size ||
           !source_is_in_doubt(source, order, label, found.items);
}

Error nccl_resolve(Source *source, const Order *order, const char **label, Archives *archives)
{
    Error of_archives = source_resolve(source, order, label, archives);
    if (!of_archives && is_beyond_doubt(source, order, *label, *archives))
        return NULL;
    Archive wheel = {0};
    Error of_wheel = find_wheel(source, order, &wheel);
    /* A doubtful archive may be the right one, and its checksum will tell. */
    if (of_wheel)
        return of_archives ? str_format("%s %s", of_archives, of_wheel) : NULL;
    *archives = (Archives){0};
    *LIST_ADD(*archives) = wheel;
    *label = wheel.version;
    return NULL;
}

Error nccl_unpack_wheel(const char *wheel, const char *part)
{
    const char *raw = path_join(path_parent(part), ".nccl");
    Error error = zip_unpack(wheel, raw);
    if (error)
        return error;
    const char *inner = path_join(raw, "nvidia/nccl");
    const char *library = strlist_find_start(folder_names(path_join(inner, "lib")), "libnccl.so.");
    if (!library || !file_exists(path_join(inner, "include/nccl.h")))
        return str_format(TR("%s does not hold %s."), wheel, "nccl");
    OsResult result = os_make_folder(part);
    StrList files = files_below(raw);
    FOR_EACH (const char *, file, files) {
        const char *place = str_after(*file, "nvidia/nccl/");
        if (str_starts(str_lower(path_name(*file)), "license"))
            place = "LICENSE";
        if (result.code || !place || str_ends(place, ".py"))
            continue;
        result = folder_make_all(path_parent(path_join(part, place)));
        if (!result.code)
            result = os_rename(path_join(raw, *file), path_join(part, place));
    }
    /* The name that a linker looks for, which a wheel cannot hold. */
    if (!result.code && symlink(library, path_join(part, "lib/libnccl.so")) != 0 && errno != EEXIST)
        result = result_of_errno(errno);
    return cannot_write(part, result);
}
