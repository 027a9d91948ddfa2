/* Where archives come from: NVIDIA or a mirror, through the cache. */
#pragma once

#include "shared/settings/settings.h"
#include "wsl/download/download.h"

typedef struct {
    const char *base; /* Stands for NVIDIA_DOWNLOADS. */
    const char *cache;
    bool in_china;
    const char *torch_index;
    bool is_offline;
    bool uses_no_network; /* For now, as in a preview. */
    bool prefers_cache;   /* To a newer release. */
    Downloader downloader;
} Source;

/* `mirror` is the value of --mirror, or NULL. */
Error source_open(const char *mirror, bool is_offline, Source *source);

/* The same choice, for pip, uv and conda. */
PackageSources source_of_packages(const Source *source);

/* Gives the cache's folder, which need not exist yet. */
Error cache_folder(const Settings *settings, const char **folder);

/* The cache has a folder for each. */
StrList cache_products(void);

/* One part of a toolkit, packed. */
typedef struct {
    const char *name, *version;
    const char *file;
    const char *url, *sha256; /* No address for a file of the user's. */
    long long size;
} Archive;

typedef LIST(Archive) Archives;

/* Adds the archives of those components that the manifest has for Linux. Where there is one for
 * each CUDA major, `cuda` picks it. Their files are still relative addresses. */
Error manifest_parse(Bytes bytes, StrList components, const char *cuda, Archives *archives);

typedef struct {
    const char *product;
    const char *version; /* As much of it as is fixed; may be NULL. */
    const char *newest;  /* Where there is no version, the newest that may be taken. May be NULL. */
    const char *cuda;
    StrList components;
} Order;

/* Finds the newest manifest that suits the order, and adds its archives. */
Error source_resolve(Source *source, const Order *order, const char **label, Archives *archives);

/* Fetches, checks and unpacks each archive into folder/NAME, all overlapping. */
Error archives_unpack(Source *source, Archives archives, const char *folder);

/* Says which program is missing for that, or returns NULL. */
Error archives_lacking_tool(Archives archives);
