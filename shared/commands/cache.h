/* What the commands on the cache have in common. */
#pragma once

#include "shared/cli/cli.h"
#include "shared/download/cache.h"

typedef struct {
    const char *folder;
    StrList files; /* Relative. */
    long long bytes;
} Cache;

Error cache_read(CacheCare care, Cache *cache);

/* Takes the lock, reads the cache with all care, and prints any error. */
ExitCode cache_begin_change(const Invocation *invocation, RunOptions *options, Cache *cache);

/* Names a download that is still there. */
Error cache_check_emptied(const char *folder);
