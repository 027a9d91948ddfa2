/* One page or file from any server, with the proxy, certificates and patience of every download. */
#pragma once

#include "shared/download/source.h"

/* Gets a page of at most 8 MB, such as an index's listing, and keeps it nowhere. That the server
 * has no such page is no error: its data is NULL then. It is an error if the source is offline or
 * uses no network. */
Error fetch_page(Source *source, const char *url, Bytes *page);

/* The same, with HTTP's status or 0. Both 403 and 404 count as no such page, since a bucket such as
 * PyTorch's index says 403 for that. */
Error fetch_page_with_status(Source *source, const char *url, Bytes *page, long *status);

/* Gets a file of any size into the cache, unless it is there, and checks its SHA-256. */
Error fetch_file(Source *source, const char *url, const char *sha256, const char **file);
