/* What system.c answers the product's calls from. */
#pragma once

#include "shared/os/os.h"
#include "tests/fuzz/fuzz.h"

typedef struct {
    const char *path, *link;
    Bytes content;
} File;

typedef struct {
    bool is_on; /* Between two inputs, libFuzzer needs the real system. */
    LIST(File) files;
    Buffer printed;
    long long clock_ms;
} FakeMachine;

extern FakeMachine machine;

/* Returns the path with links followed, and without "." and "..". The root is "". */
const char *machine_path(const char *path);

/* Returns NULL if no file or link has exactly this path. */
File *machine_file(const char *path);

/* A folder exists while a file lies below it. `names` may be NULL. */
OsResult machine_list(const char *path, bool folders_only, StrList *names);
