/* Where archives come from: NVIDIA or a mirror, through the cache. */
#pragma once

#include "shared/download/download.h"
#include "shared/download/manifest.h"
#include "shared/settings/settings.h"

typedef struct {
    const char *base; /* Stands for NVIDIA_DOWNLOADS. */
    const char *cache;
    bool is_own_mirror; /* The user has named its address. */
    bool in_china;
    const char *torch_index, *conda_channel;
    bool is_offline;
    bool uses_no_network; /* For now, as in a preview. */
    bool prefers_cache;   /* To a newer release. */
    Downloader downloader;
} Source;

/* `mirror` is the value of --mirror, or NULL. */
Error source_open(const char *mirror, bool is_offline, Source *source);

bool source_has_network(const Source *source);

/* The same choice, for pip, uv and conda. */
PackageSources source_of_packages(const Source *source);

/* Gives the cache's folder, which need not exist yet. */
Error cache_folder(const Settings *settings, const char **folder);

/* Where a file with the last name of this path or address is kept. */
const char *source_cached(const Source *source, const char *product, const char *name);

typedef struct {
    const char *product;
    const char *version; /* As much of it as is fixed; may be NULL. */
    const char *newest;  /* The newest that may be taken; may be NULL. */
    const char *cuda;
    StrList components;
} Order;

/* Finds the newest manifest that suits the order, and adds its archives. The server's listing
 * counts beside the labels that wslcuda knows. */
Error source_resolve(Source *source, const Order *order, const char **label, Archives *archives);

/* Whether the manifest of this release for another CUDA gives the archive's address to other
 * contents, as NCCL's do. The server can hold only one of them. */
bool source_is_in_doubt(Source *source, const Order *order, const char *label,
                        const Archive *archive);

/* Fetches, checks and unpacks each archive into folder/NAME, all overlapping. An archive's
 * file may have another name afterwards. */
Error archives_unpack(Source *source, Archives archives, const char *folder);
