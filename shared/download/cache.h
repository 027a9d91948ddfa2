/* Which files in the cache are wslcuda's. The folder can be anybody's, and a name proves nothing,
 * so each download has a mark with its size and time. */
#pragma once

#include "shared/base/str.h"

/* The cache has a folder for each. */
StrList cache_products(void);

/* A file grows under the name of its part. */
const char *cache_part_of(const char *path);
const char *cache_whole_of(const char *path);

/* Returns where the file is or goes: the path, or another name if the user's file is in the way. */
const char *cache_place(const char *path);

/* Call before the part is made. */
Error cache_begin_file(const char *path);

/* Gives the whole part its name. A file that the user has put there meanwhile stays instead. */
Error cache_finish_file(const char *path);

/* For a file of no use: deletes it if it is wslcuda's. Returns where the next try goes. */
const char *cache_give_up_file(const char *path);

typedef enum {
    CACHE_GLANCE, /* An archive from before there were marks counts by its size. */
    CACHE_PROVE,  /* It must have its manifest's SHA-256. */
} CacheCare;

/* Gives PRODUCT/NAME of every download, whole or not, with the manifests last. */
Error cache_downloads(const char *folder, CacheCare care, StrList *files);

/* Deletes these downloads, and the marks that have no file. */
Error cache_remove(const char *folder, StrList files);
