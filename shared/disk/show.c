#include "shared/disk/show.h"

#include "shared/base/quote.h"
#include "shared/base/size.h"
#include "shared/base/wrap.h"
#include "shared/disk/compaction.h"
#include "shared/os/console.h"

enum { INDENT = 2, VALUE_COLUMN = 20, CACHE_COLUMN = 14 };

#define LARGE_CACHE_BYTES (10 * MIB)
#define WORTH_COMPACTING_BYTES GIB

static void print_indented(size_t indent, const char *text)
{
    print("%s", padded("", indent));
    print_wrapped(indent, text);
}

static void print_row(size_t column, const char *label, const char *text)
{
    print("  %s", padded(str_format("%s ", label), column - INDENT));
    print_wrapped(column, text);
}

static void print_command(size_t indent, const char *command)
{
    print_styled(STYLE_CYAN, str_format("%s%s\n", padded("", indent), command));
}

static void print_file(const DiskFile *file)
{
    print_row(VALUE_COLUMN, TR("Its disk takes"),
              str_format("%s  %s", size_text(file->bytes), file->path));
    if (!str_empty(file->volume.name))
        print_row(VALUE_COLUMN, str_format(TR("Free on %s"), file->volume.name),
                  size_text(file->volume.free_bytes));
}

static void print_use(const DistroSpace *distro)
{
    const char *used = size_text(distro->inner.used_bytes);
    const char *gain = size_text(space_to_gain(distro));
    bool is_old = !str_empty(distro->used_at);
    if (distro->inner.used_bytes > 0)
        print_row(VALUE_COLUMN, TR("Used inside"),
                  is_old ? str_format(TR("%s, on %.10s"), used, distro->used_at) : used);
    if (space_to_gain(distro) == 0 && !is_old)
        print_row(VALUE_COLUMN, TR("Could come back"), TR("nothing"));
    else if (space_to_gain(distro) > 0)
        print_row(VALUE_COLUMN, TR("Could come back"),
                  str_format(is_old ? TR("at most %s, by that figure") : TR("at most %s"), gain));
}

static void print_cache(const CacheSpace *cache)
{
    const char *place = cache->on_windows_drive ? TR("%s: %s, on a Windows drive") : "%s: %s";
    print_row(CACHE_COLUMN, size_text(cache->bytes), str_format(place, cache->owner, cache->path));
    if (cache->is_partial)
        print_indented(CACHE_COLUMN, TR("It may be larger: not all of it could be counted."));
    if (cache->linked_bytes >= LARGE_CACHE_BYTES)
        print_indented(CACHE_COLUMN,
                       str_format(TR("Another %s is shared with environments, and would stay."),
                                  size_text(cache->linked_bytes)));
    if (!str_empty(cache->caution))
        print_indented(CACHE_COLUMN, cache->caution);
    if (!str_empty(cache->command))
        print_command(CACHE_COLUMN, cache->command);
}

/* Every distro sees the same folders on a Windows drive, so `shown` collects those. Returns what
 * the large caches take inside the distro's disk. */
static long long print_caches(const InnerSpace *inner, StrList *shown)
{
    long long inside = 0;
    bool has_heading = false;
    FOR_EACH (const CacheSpace, cache, inner->caches) {
        if ((cache->bytes < LARGE_CACHE_BYTES && !cache->is_partial) ||
            strlist_has(*shown, cache->path))
            continue;
        if (!has_heading)
            print_indented(INDENT, TR("Large caches, and the commands that clear them in Linux:"));
        has_heading = true;
        print_cache(cache);
        if (cache->on_windows_drive)
            strlist_add(shown, cache->path);
        else
            inside += cache->bytes;
    }
    if (!has_heading)
        print_indented(INDENT, TR("No large cache was found."));
    return inside;
}

static void print_way_back(const DistroSpace *distro, long long in_caches)
{
    long long gain = space_to_gain(distro);
    long long at_best = (gain < 0 ? distro->file.bytes : gain) + in_caches;
    Error obstacle = obstacle_to_compacting(distro);
    if (obstacle) {
        print_indented(INDENT, obstacle);
    } else if (at_best >= WORTH_COMPACTING_BYTES) {
        print_indented(INDENT, TR("The disk does not shrink when files are deleted. This stops "
                                  "WSL, and gives free space back:"));
        print_command(2 * (size_t)INDENT, str_format("wslcuda disk compact --distro %s --restart",
                                                     quote_powershell(distro->name)));
    }
}

static void print_distro(const SpaceSurvey *survey, const DistroSpace *distro, StrList *shown)
{
    if (!str_empty(distro->name))
        print_styled(STYLE_BOLD, str_format("%s\n", distro->name));
    if (distro->file.bytes > 0)
        print_file(&distro->file);
    if (!str_empty(distro->name))
        print_use(distro);
    long long in_caches = 0;
    if (!str_empty(distro->not_asked))
        print_indented(INDENT, distro->not_asked);
    else if (!distro->is_internal)
        in_caches = print_caches(&distro->inner, shown);
    if (!str_empty(distro->name) && !survey->without_windows && !survey->is_compacting)
        print_way_back(distro, in_caches);
}

static void print_docker_data(const DiskFile *file)
{
    print_styled(STYLE_BOLD, "\nDocker Desktop\n");
    print_file(file);
    print_indented(INDENT, TR("It holds Docker's images and all its volumes, though no distro "
                              "names it. Never delete it. This shows what is in it:"));
    print_command(2 * (size_t)INDENT, "docker system df");
}

static const char *last_words(const SpaceSurvey *survey)
{
    const Compaction *last = &survey->last_compaction;
    if (survey->without_windows)
        return str_format(TR("Only Windows can tell what the disk takes. %s"),
                          survey->without_windows);
    if (survey->is_compacting)
        return TR("A compaction is running. Start no distro until it has ended.");
    if (str_empty(last->distro))
        return NULL;
    return str_format(TR("The last compaction, on %.10s: %s"), last->began_at,
                      compaction_text(last));
}

void print_space_survey(const SpaceSurvey *survey)
{
    StrList shown = {0};
    if (survey->distros.count == 0)
        print_wrapped(0, TR("This PC has no distro."));
    FOR_EACH (const DistroSpace, distro, survey->distros) {
        if (distro != survey->distros.items)
            print("\n");
        print_distro(survey, distro, &shown);
    }
    if (survey->docker_data.bytes > 0)
        print_docker_data(&survey->docker_data);
    if (last_words(survey)) {
        print("\n");
        print_wrapped(0, last_words(survey));
    }
}

static json_t *bytes_if(bool is_known, long long bytes)
{
    return is_known ? json_integer(bytes) : json_null();
}

static json_t *text_if_any(const char *text)
{
    return json_text_or_null(str_or(text, NULL));
}

static json_t *file_to_json(const DiskFile *file)
{
    if (file->bytes <= 0)
        return json_null();
    return json_pack("{sosIso}", "path", json_text(file->path), "bytes", (json_int_t)file->bytes,
                     "drive_free_bytes",
                     bytes_if(!str_empty(file->volume.name), file->volume.free_bytes));
}

static json_t *distro_to_json(const DistroSpace *distro)
{
    json_t *object = json_object();
    json_t *inner = schema_write(&inner_space_schema, &distro->inner);
    long long used = distro->inner.used_bytes;
    bool was_asked = str_empty(distro->not_asked) && !distro->is_internal;
    json_put(object, "name", text_if_any(distro->name));
    json_put(object, "disk", file_to_json(&distro->file));
    json_put(object, "used_bytes", bytes_if(used > 0, used));
    json_put(object, "used_at", text_if_any(distro->used_at));
    json_put(object, "reclaimable_bytes",
             bytes_if(space_to_gain(distro) >= 0, space_to_gain(distro)));
    json_put(object, "caches",
             was_asked ? json_incref(json_object_get(inner, "caches")) : json_null());
    json_put(object, "not_asked", text_if_any(distro->not_asked));
    return object;
}

json_t *space_survey_to_json(const SpaceSurvey *survey)
{
    json_t *distros = json_array();
    FOR_EACH (const DistroSpace, distro, survey->distros) {
        json_t *row = distro_to_json(distro);
        bool is_judged = !str_empty(distro->name) && !survey->without_windows;
        json_put(row, "cannot_compact",
                 text_if_any(is_judged ? obstacle_to_compacting(distro) : survey->without_windows));
        json_array_append_new(distros, row);
    }
    const Compaction *last = &survey->last_compaction;
    bool has_last = !str_empty(last->distro) && !survey->is_compacting;
    return json_pack("{sisososbso}", "schema", 1, "distros", distros, "docker_data",
                     file_to_json(&survey->docker_data), "compacting", survey->is_compacting,
                     "last_compaction", has_last ? compaction_to_json(last) : json_null());
}
