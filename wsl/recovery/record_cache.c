/* The file is one line of JSON, and then the long lists as plain lines, which read far faster. */
#include "wsl/recovery/record_cache.h"

#include "shared/os/files.h"
#include "wsl/os/linux.h"
#include "wsl/os/state_file.h"

#include <string.h>

#define CACHE_FILE "environment-records.txt"

enum { CACHE_FORMAT = 1, CACHE_LIMIT = 32 << 20 };

typedef struct {
    LIST(CachedRecord) records;
} Head;

/* clang-format off */
static const Schema record_schema = SCHEMA(EnvironmentRecord,
    RECORD_FIELD(EnvironmentRecord, listed, inventory_environment_schema),
    RECORDS_FIELD(EnvironmentRecord, checkouts, inventory_checkout_schema));

static const Schema cached_schema = SCHEMA(CachedRecord,
    TEXT_FIELD(CachedRecord, key),
    NUMBER_FIELD(CachedRecord, stamp),
    RECORD_FIELD(CachedRecord, record, record_schema),
    NUMBER_FIELD(CachedRecord, watched_lines),
    NUMBER_FIELD(CachedRecord, pip_lines),
    NUMBER_FIELD(CachedRecord, conda_lines));

static const Schema head_schema = SCHEMA(Head, RECORDS_FIELD(Head, records, cached_schema));
/* clang-format on */

/* Cuts them out of the text. */
static bool take_lines(char **rest, long long count, StrList *lines)
{
    for (long long i = 0; i < count; i++) {
        char *end = strchr(*rest, '\n');
        if (!end)
            return false;
        *end = 0;
        strlist_add(lines, *rest);
        *rest = end + 1;
    }
    return true;
}

RecordCache record_cache_load(void)
{
    const char *path = state_file(CACHE_FILE);
    Bytes mapped = path ? os_map_file(path) : (Bytes){0};
    char *rest =
        mapped.size > 0 && mapped.size <= CACHE_LIMIT ? mem_copy(mapped.data, mapped.size) : NULL;
    os_unmap_file(mapped);
    StrList first = {0};
    Head head;
    RecordCache cache = {0};
    if (!rest || !take_lines(&rest, 1, &first) ||
        schema_parse_stored(&head_schema, CACHE_FORMAT, bytes_of(first.items[0]), &head))
        return cache;
    FOR_EACH (CachedRecord, cached, head.records) {
        EnvironmentRecord *record = &cached->record;
        if (!take_lines(&rest, cached->watched_lines, &record->watched.paths) ||
            !take_lines(&rest, cached->pip_lines, &record->listed.pip) ||
            !take_lines(&rest, cached->conda_lines, &record->listed.conda))
            return (RecordCache){0};
        *LIST_ADD(cache.earlier) = *cached;
    }
    return cache;
}

const EnvironmentRecord *record_cache_take(RecordCache *cache, const char *key)
{
    FOR_EACH (const CachedRecord, cached, cache->earlier) {
        if (!str_eq(cached->key, key) ||
            stamp_of_paths(cached->record.watched.paths) != cached->stamp)
            continue;
        *LIST_ADD(cache->now) = *cached;
        return &cached->record;
    }
    return NULL;
}

static bool are_lines(StrList texts)
{
    FOR_EACH (const char *, text, texts)
        if (strchr(*text, '\n'))
            return false;
    return true;
}

void record_cache_put(RecordCache *cache, const char *key, const EnvironmentRecord *record)
{
    if (record->watched.is_unsettled || !are_lines(record->watched.paths) ||
        !are_lines(record->listed.pip) || !are_lines(record->listed.conda))
        return;
    *LIST_ADD(cache->now) =
        (CachedRecord){.key = key, .stamp = watched_stamp(&record->watched), .record = *record};
    cache->has_news = true;
}

/* Moves them to the text, and returns their number. */
static long long move_lines(StrList *lines, Buffer *text)
{
    FOR_EACH (const char *, line, *lines) {
        buffer_add_text(text, *line);
        buffer_add_char(text, '\n');
    }
    size_t count = lines->count;
    *lines = (StrList){0};
    return (long long)count;
}

void record_cache_store(const RecordCache *cache)
{
    if (!cache->has_news)
        return;
    Head head = {0};
    Buffer lines = {0};
    FOR_EACH (const CachedRecord, each, cache->now) {
        CachedRecord *cached = LIST_ADD(head.records);
        *cached = *each;
        cached->watched_lines = move_lines(&cached->record.watched.paths, &lines);
        cached->pip_lines = move_lines(&cached->record.listed.pip, &lines);
        cached->conda_lines = move_lines(&cached->record.listed.conda, &lines);
    }
    const char *json =
        json_dumps(schema_write_stored(&head_schema, CACHE_FORMAT, &head), JSON_COMPACT);
    state_file_write(CACHE_FILE, str_format("%s\n%s", json, buffer_text(&lines)));
}
