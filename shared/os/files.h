/* Paths and small file jobs, built on os.h. */
#pragma once

#include "shared/os/os.h"

/* No file that wslcuda reads whole comes near this in real use. */
enum { FILE_LIMIT = 1 << 20 };

/* Onto a path of Windows it joins with backslashes, also within the name. A relative path keeps
 * forward slashes on both sides. */
const char *path_join(const char *folder, const char *name);
const char *path_name(const char *path);

/* Returns "" for a root or a bare name. */
const char *path_parent(const char *path);

/* Returns "" for the folder itself, the rest with / for a path below it, and else NULL. It goes by
 * the names alone, for Windows' paths without their letter case. */
const char *path_relative(const char *folder, const char *path);

/* Whether it is a drive path such as D:\wsl or a network path, on either side. */
bool path_is_windows_absolute(const char *path);

/* By this side's rule. */
bool path_is_absolute(const char *path);

/* For comparing with a pattern. Takes NULL. */
const char *path_with_slashes(const char *path);

/* A list like this side's PATH. */
StrList path_list_items(const char *list);
const char *path_list_text(StrList items);

/* Whether Python has made the file by itself, and would make it again. */
bool is_cache_of_python(const char *path);

bool file_exists(const char *path);
bool file_is_executable(const char *path);
bool folder_exists(const char *path);

/* Returns 0 for a file that is not there. */
long long file_size(const char *path);

/* Compares by identity, so that links, short names and letter case do not matter. */
bool file_is_same(const char *a, const char *b);

/* Reads a whole file, or refuses one that is larger than the limit. */
OsResult file_read(const char *path, size_t limit, Bytes *content);

/* Returns the file as UTF-8 text, or NULL if it cannot be read. */
const char *file_text(const char *path);

/* The same for at least the first `size` bytes of a file that may be large. */
const char *file_start(const char *path, size_t size);

/* Returns the first of these paths below the folder that exists, or NULL. */
const char *first_existing(const char *folder, StrList names);

/* Returns sorted names; none if the folder cannot be read. */
StrList folder_names(const char *path);

/* The relative paths of all files and links below the folder, with / on either side. */
StrList files_below(const char *root);

OsResult folder_make_all(const char *path);

/* Each gives a sentence that names the path and the cause, or NULL if the result is OS_OK. */
Error cannot_read(const char *path, OsResult result);
Error cannot_write(const char *path, OsResult result);
Error cannot_make(const char *path, OsResult result);
Error cannot_remove(const char *path, OsResult result);

/* As file_text, but only a file that is absent gives NULL without an error. */
Error file_text_or_error(const char *path, const char **text);

/* Results that both implementations of os.h give in the same words. */
OsResult os_result(OsCode code);

/* Returns 32 random hexadecimal digits, good in a file name. */
const char *random_id(void);
bool is_random_id(const char *text);

/* Returns this side's time, as in 2026-12-25T12:00:00Z. */
const char *time_stamp(void);
