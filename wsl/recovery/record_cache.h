/* The records of the last look, so that a status need not read again what has not changed. */
#pragma once

#include "wsl/recovery/environment_record.h"

typedef struct {
    const char *key; /* All that it depends on but files. */
    long long stamp;
    EnvironmentRecord record;
    /* How many of the file's lines are its own: */
    long long watched_lines, pip_lines, conda_lines;
} CachedRecord;

typedef struct {
    LIST(CachedRecord) earlier, now;
    bool has_news;
} RecordCache;

/* One that is missing or damaged is empty. */
RecordCache record_cache_load(void);

/* Returns NULL unless there is a record of that key whose files are as they were. */
const EnvironmentRecord *record_cache_take(RecordCache *cache, const char *key);

void record_cache_put(RecordCache *cache, const char *key, const EnvironmentRecord *record);

/* Keeps those that were taken or put. A failure only costs the next status its time. */
void record_cache_store(const RecordCache *cache);
