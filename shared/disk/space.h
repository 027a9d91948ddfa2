/* What `disk` measures. The two sides hand it to each other by these schemas. */
#pragma once

#include "shared/base/schema.h"
#include "shared/facts/host.h"

typedef struct {
    const char *owner, *path;
    long long bytes;        /* What clearing it frees. */
    long long linked_bytes; /* More, in files that have a second name, as in an environment. */
    bool is_partial;        /* Not all of it could be counted. */
    bool on_windows_drive;  /* So it is no part of the distro's disk. */
    const char *command;    /* Empty if no command is safe for this folder. */
    const char *caution;
} CacheSpace;

/* A distro counts the files of its caches for at most this long. */
enum { COUNTING_LIMIT_MS = 60000 };

/* What only the distro itself can tell. */
typedef struct {
    long long used_bytes;
    LIST(CacheSpace) caches; /* Largest first. */
} InnerSpace;

/* A virtual disk, as a file of Windows. */
typedef struct {
    const char *path;
    long long bytes; /* What it takes on its drive; 0 if it is missing or cannot be read. */
    bool is_sparse, is_compressed, is_encrypted;
    Volume volume;
} DiskFile;

typedef struct {
    const char *name; /* Empty on plain Linux. */
    bool is_wsl1, is_internal;
    DiskFile file;
    InnerSpace inner;
    const char *not_asked; /* Why `inner` was not measured now. */
    const char *used_at;   /* If so, the time of the status whose used_bytes it has. */
} DistroSpace;

/* One run of `disk compact`, from the stop of WSL on. */
typedef struct {
    const char *distro, *began_at;
    long long before_bytes, after_bytes;
    bool is_over;
    const char *error;       /* Why the disk was not compacted. */
    const char *start_error; /* The distro did not start afterwards. */
    const char *not_started; /* Why that was not tried. */
} Compaction;

typedef struct {
    LIST(DistroSpace) distros;
    DiskFile docker_data;
    Compaction last_compaction; /* Without a distro if there was none. */
    bool is_compacting;
    const char *without_windows; /* In a distro: why Windows' part is missing. */
} SpaceSurvey;

extern const Schema inner_space_schema, compaction_schema, space_survey_schema;

/* An upper bound, since only wholly free blocks of the file return. -1 if it is not known. */
long long space_to_gain(const DistroSpace *distro);

/* Says why this disk is none that can be compacted, or returns NULL. */
Error obstacle_to_compacting(const DistroSpace *distro);

/* Reads what the other side has printed. */
Error space_read_answer(const Schema *schema, Bytes output, void *record);
void space_print_answer(const Schema *schema, const void *record);
