/* The files from which a record was read. Their times tell whether it still holds. */
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/str.h"

typedef struct {
    StrList paths;
    Buffer states;
    bool is_unsettled; /* One was written so lately that its next change may get the same time. */
} Watched;

/* Call before reading it. Returns whether it exists; if it does not, its coming is noticed. For
 * many absent files of one folder it is cheaper to watch that folder first. */
bool watch(Watched *watched, const char *path);

/* As file_text. */
const char *watched_text(Watched *watched, const char *path);

long long watched_stamp(const Watched *watched);

/* The stamp that these paths would get now. */
long long stamp_of_paths(StrList paths);
