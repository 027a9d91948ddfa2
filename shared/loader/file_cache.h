/* Keeps what was read from files, by each file's identity, size and times.
 *
 * It is stored in the user's cache folder, and can be deleted at any time. A stored file
 * that is garbled, or of another release, counts as empty. Of two runs at once the later one's
 * stays, and either is right. */
#pragma once

#include "shared/base/str.h"

enum { FILE_CACHE_FORMAT = 3 };

typedef struct FileCache FileCache;

/* `subject` is what the files belong to, such as an environment. With NULL nothing is stored. A
 * cache takes each file to stay as it first saw it, so it serves one look at the machine. */
FileCache *file_cache_open(const char *subject);

/* Stores what this run has used, if enough of that was new to be worth it. */
void file_cache_save(FileCache *cache);

/* Returns a text that changes with the file, for a key. NULL if there is no such file or folder. */
const char *file_identity(FileCache *cache, const char *path);

/* os_real_path, asked once for each path. */
const char *file_cache_real_path(FileCache *cache, const char *path);

bool file_cache_get(FileCache *cache, const char *key, StrList *values);

/* `path` is the file that had to be read for it. */
void file_cache_put(FileCache *cache, const char *key, StrList values, const char *path);

/* Takes the first value off. There is "" and 0 after the last. */
const char *values_take(StrList *values);
long long values_take_number(StrList *values);

/* A list among values. */
void values_add_list(StrList *values, StrList list);
StrList values_take_list(StrList *values);
