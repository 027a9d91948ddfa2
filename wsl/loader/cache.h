/* /etc/ld.so.cache, and the files that ldconfig makes it from. */
#pragma once

#include "shared/facts/libraries.h"

typedef struct {
    const char *name, *path;
} CacheEntry;

typedef struct {
    bool is_valid;
    LIST(CacheEntry) entries; /* For x86-64, best first. They point into the bytes. */
} LoaderCache;

/* The bytes must be followed by a zero byte. */
LoaderCache loader_cache_parse(Bytes bytes);

/* The line under /etc/ld.so.conf.d that names the folder. */
Origin loader_conf_origin(const char *folder);
