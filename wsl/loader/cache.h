/* /etc/ld.so.cache, and the files that ldconfig makes it from. */
#pragma once

#include "shared/loader/search.h"

/* The bytes must be followed by a zero byte. */
LoaderCache loader_cache_parse(Bytes bytes);

/* The line under /etc/ld.so.conf.d that names the folder. */
Origin loader_conf_origin(const char *folder);
