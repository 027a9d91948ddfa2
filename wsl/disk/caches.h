/* Finds the caches of this user's tools, and the command that clears each. */
#pragma once

#include "shared/base/str.h"

typedef struct {
    const char *owner;
    const char *path; /* With every link resolved. */
    StrList parts;    /* The folders that the command clears. */
    const char *command, *caution;
} FoundCache;

typedef LIST(FoundCache) FoundCaches;

/* By this process's variables and the tools' own answers. A cache that is no longer the one in use
 * is among them. The tools get that long to answer. */
FoundCaches find_caches(int timeout_seconds);
