/* The binaries that one look at the machine meets. Each is read once, or taken from the cache. */
#pragma once

#include "shared/base/index.h"
#include "shared/binary/binary_file.h"
#include "shared/loader/file_cache.h"

typedef struct {
    const char *identity;
    const char *path; /* The first under which it was met. */
    BinaryFile head;
    const void *symbols; /* What this side has read of them, or NULL. */
} Binary;

typedef struct {
    FileCache *cache;
    LIST(Binary *) read;
    Index by_identity;
} Binaries;

/* See file_cache_open. */
Binaries *binaries_open(const char *subject);

/* Returns NULL for a file that the loader would pass over. Links to one file give one Binary. */
Binary *binary_at(Binaries *binaries, const char *path);

/* Fails if its GPU code cannot be read. */
bool binary_kernels(Binaries *binaries, const Binary *binary, FatbinReach reach,
                    KernelGroups *groups);
