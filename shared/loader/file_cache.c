/* The stored file is a line with a checksum, then zero-terminated texts: for each entry its key,
 * the number of its values, and those. */
#include "shared/loader/file_cache.h"

#include "shared/base/index.h"
#include "shared/os/files.h"
#include "shared/os/home.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE_LIMIT = 32 << 20, UNUSED_SECONDS = 90 * 24 * 3600 };

/* Less than this is read again about as quickly as it would be loaded. */
enum { WORTHWHILE_ENTRIES = 100, WORTHWHILE_BYTES = 8 << 20 };

typedef struct {
    const char *identity, *real_path;
    long long size;
    bool is_folder;
} PathLook;

typedef struct {
    const char *key;
    StrList values;
    bool is_used;
} Entry;

struct FileCache {
    const char *path;
    const char *run; /* Makes an identity hold for this run alone. */
    LIST(PathLook) looks;
    LIST(Entry) entries;
    Index by_path, by_key, folders_by_identity;
    long long new_entries, new_bytes;
};

static const char *header_for(Bytes body)
{
    return str_format("wslcuda " WSLCUDA_VERSION " binaries %d %08x\n", FILE_CACHE_FORMAT,
                      bytes_hash(body));
}

static void add_entry(FileCache *cache, Entry entry)
{
    index_put(&cache->by_key, entry.key, cache->entries.count);
    *LIST_ADD(cache->entries) = entry;
}

static void load(FileCache *cache)
{
    Bytes mapped = os_map_file(cache->path);
    size_t size = mapped.size <= SIZE_LIMIT ? mapped.size : 0;
    Bytes stored = {mem_copy(mapped.data, size), size};
    os_unmap_file(mapped);
    Bytes body = bytes_slice(stored, bytes_find(stored, 0, "\n") + 1, stored.size);
    if (body.size == 0 || !str_starts(stored.data, header_for(body)))
        return;
    StrList texts = {0};
    for (const char *text = body.data; text < body.data + body.size; text += strlen(text) + 1)
        strlist_add(&texts, text);
    while (texts.count > 0) {
        const char *key = values_take(&texts);
        add_entry(cache, (Entry){.key = key, .values = values_take_list(&texts)});
    }
}

FileCache *file_cache_open(const char *subject)
{
    FileCache *cache = mem_alloc(sizeof *cache);
    cache->run = random_id();
    const char *folder =
        subject && own_cache_folder() ? path_join(own_cache_folder(), "binaries") : NULL;
    if (folder) {
        cache->path = path_join(folder, str_format("%08x", bytes_hash(bytes_of(subject))));
        load(cache);
    }
    return cache;
}

static void add_text(Buffer *body, const char *text)
{
    buffer_add(body, text, strlen(text) + 1);
}

/* Those of environments that are gone, and what a killed run left. */
static void remove_old_files(const char *folder)
{
    StrList names = folder_names(folder);
    FOR_EACH (const char *, name, names) {
        OsFileInfo info;
        const char *path = path_join(folder, *name);
        if (!os_file_info(path, &info).code && os_unix_time() - info.modified > UNUSED_SECONDS)
            os_remove_file(path);
    }
}

void file_cache_save(FileCache *cache)
{
    if (!cache->path ||
        (cache->new_entries < WORTHWHILE_ENTRIES && cache->new_bytes < WORTHWHILE_BYTES))
        return;
    Buffer body = {0};
    FOR_EACH (const Entry, entry, cache->entries) {
        if (!entry->is_used)
            continue;
        add_text(&body, entry->key);
        add_text(&body, str_format("%zu", entry->values.count));
        FOR_EACH (const char *, value, entry->values)
            add_text(&body, str_or(*value, ""));
    }
    Buffer file = {0};
    buffer_add_text(&file, header_for(buffer_bytes(&body)));
    buffer_add_bytes(&file, buffer_bytes(&body));
    /* Where it cannot be written, the next look is only slower. */
    folder_make_all(path_parent(cache->path));
    remove_old_files(path_parent(cache->path));
    os_write_file(cache->path, buffer_bytes(&file), OS_WRITE_QUICK);
}

/* A file that has just changed can change again within the same tick of its times. On some file
 * systems that is two seconds. */
static bool could_change_unseen(const OsFileInfo *info)
{
    enum { SECOND = 1000000000, USUAL_TICK = SECOND / 20 };
    if (info->changed_ns == 0)
        return llabs(os_unix_time() - info->modified) <= 2;
    long long changed_ns = info->changed_ns;
    long long age = os_unix_time_ns() - changed_ns;
    return llabs(age) < (changed_ns % SECOND == 0 ? 2LL * SECOND : USUAL_TICK);
}

static PathLook *look_at(FileCache *cache, const char *path)
{
    size_t position = index_find(&cache->by_path, path);
    if (position != INDEX_NONE)
        return &cache->looks.items[position];
    index_put(&cache->by_path, path, cache->looks.count);
    PathLook *look = LIST_ADD(cache->looks);
    OsFileInfo info;
    if (os_file_info(path, &info).code)
        return look;
    /* Without the volume, whose number WSL can change at each start. */
    look->identity =
        str_format("%llx.%llx.%llx.%llx", info.index, info.size, info.modified, info.changed_ns);
    if (info.index == 0)
        look->identity = str_format("%s.%s", look->identity, path);
    look->size = info.size;
    look->is_folder = info.is_folder;
    if (!info.is_folder && could_change_unseen(&info))
        look->identity = str_format("%s.%s", look->identity, cache->run);
    return look;
}

const char *file_identity(FileCache *cache, const char *path)
{
    return look_at(cache, path)->identity;
}

const char *file_cache_real_path(FileCache *cache, const char *path)
{
    PathLook *look = look_at(cache, path);
    if (!look->identity || look->real_path)
        return look->real_path;
    /* The RPATHs of a package reach one folder in many ways. */
    size_t same = index_find(&cache->folders_by_identity, look->identity);
    look->real_path =
        same == INDEX_NONE ? str_or(os_real_path(path), path) : cache->looks.items[same].real_path;
    if (look->is_folder)
        index_put(&cache->folders_by_identity, look->identity, (size_t)(look - cache->looks.items));
    return look->real_path;
}

bool file_cache_get(FileCache *cache, const char *key, StrList *values)
{
    size_t position = index_find(&cache->by_key, key);
    if (position == INDEX_NONE)
        return false;
    cache->entries.items[position].is_used = true;
    *values = cache->entries.items[position].values;
    return true;
}

void file_cache_put(FileCache *cache, const char *key, StrList values, const char *path)
{
    add_entry(cache, (Entry){key, values, true});
    cache->new_entries++;
    if (cache->new_bytes < WORTHWHILE_BYTES)
        cache->new_bytes += look_at(cache, path)->size;
}

const char *values_take(StrList *values)
{
    if (values->count == 0)
        return "";
    values->count--;
    return str_or(*values->items++, "");
}

long long values_take_number(StrList *values)
{
    long long number = 0;
    return str_to_number(values_take(values), &number) ? number : 0;
}

void values_add_list(StrList *values, StrList list)
{
    strlist_add(values, str_format("%zu", list.count));
    strlist_extend(values, list);
}

StrList values_take_list(StrList *values)
{
    StrList list = {0};
    for (long long count = values_take_number(values); count > 0 && values->count > 0; count--)
        strlist_add(&list, values_take(values));
    return list;
}
