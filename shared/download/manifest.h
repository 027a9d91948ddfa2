/* NVIDIA's redistrib_*.json. */
#pragma once

#include "shared/base/json.h"

#define LINUX_PLATFORM "linux-x86_64"
#define WINDOWS_PLATFORM "windows-x86_64"

enum { MANIFEST_LIMIT = 8 << 20 };

/* One part of a toolkit, packed. */
typedef struct {
    const char *name, *version;
    const char *file;
    const char *url, *sha256; /* No address for a file of the user's. */
    long long size;           /* 0 if only the server can tell. */
    bool stays_packed;        /* It is only fetched and checked. */
    bool is_optional;         /* The others go on without it. */
    Error error;              /* From archives_unpack: why an optional one is left out. */
} Archive;

typedef LIST(Archive) Archives;

/* Adds the archives of those components that the manifest has for the platform. Where there is one
 * for each CUDA major, `cuda` picks it. Their files are still relative addresses. */
Error manifest_parse(Bytes bytes, const char *platform, StrList components, const char *cuda,
                     Archives *archives);

/* Every archive for Linux, whatever its component and its CUDA. None if it is no manifest. */
Archives manifest_all_archives(Bytes bytes);
