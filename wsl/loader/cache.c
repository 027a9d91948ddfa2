#include "wsl/loader/cache.h"

#include "shared/os/files.h"

#include <stdint.h>
#include <string.h>

#define OLD_MAGIC "ld.so-1.7.0"
#define NEW_MAGIC "glibc-ld.so.cache1.1"

enum { OLD_HEADER = 16, OLD_ENTRY = 12, NEW_HEADER = 48, FLAGS_OF_X86_64 = 0x303 };

typedef struct {
    uint32_t flags, name, path, unused;
    uint64_t hardware;
} StoredEntry;

static size_t number_at(Bytes bytes, size_t offset)
{
    uint32_t number = 0;
    if (offset + sizeof number <= bytes.size)
        memcpy(&number, bytes.data + offset, sizeof number);
    return number;
}

LoaderCache loader_cache_parse(Bytes bytes)
{
    /* Before glibc 2.32 a table in the old format stands in front, padded to 8 bytes. */
    if (str_starts(bytes.data, OLD_MAGIC))
        bytes = bytes_slice(
            bytes, (OLD_HEADER + OLD_ENTRY * number_at(bytes, sizeof OLD_MAGIC) + 7) / 8 * 8,
            bytes.size);
    size_t count = number_at(bytes, strlen(NEW_MAGIC));
    LoaderCache cache = {.is_valid = str_starts(bytes.data, NEW_MAGIC) &&
                                     NEW_HEADER + count * sizeof(StoredEntry) <= bytes.size};
    for (size_t i = 0; cache.is_valid && i < count; i++) {
        StoredEntry entry;
        memcpy(&entry, bytes.data + NEW_HEADER + i * sizeof entry, sizeof entry);
        if (entry.flags == FLAGS_OF_X86_64 && entry.hardware == 0 && entry.name < bytes.size &&
            entry.path < bytes.size)
            *LIST_ADD(cache.entries) =
                (CacheEntry){bytes.data + entry.name, bytes.data + entry.path};
    }
    return cache;
}

typedef struct {
    const char *folder;
    Origin origin;
} ConfLine;

typedef LIST(ConfLine) ConfLines;

static void read_conf(const char *file, ConfLines *all)
{
    StrList lines = str_lines(file_text(file));
    for (size_t i = 0; i < lines.count; i++)
        if (*str_trim(lines.items[i]) == '/')
            *LIST_ADD(*all) = (ConfLine){str_trim(str_until(lines.items[i], "#")),
                                         {.file = file, .line = (long long)i + 1}};
}

Origin loader_conf_origin(const char *folder)
{
    static ConfLines all;
    if (all.count == 0) {
        StrList names = folder_names("/etc/ld.so.conf.d");
        FOR_EACH (const char *, name, names)
            if (str_ends(*name, ".conf"))
                read_conf(path_join("/etc/ld.so.conf.d", *name), &all);
        read_conf("/etc/ld.so.conf", &all);
    }
    FOR_EACH (const ConfLine, line, all)
        if (file_is_same(line->folder, folder))
            return line->origin;
    return (Origin){0};
}
