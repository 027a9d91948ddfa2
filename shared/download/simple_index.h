/* The page on which a package index lists one project's files, as PEP 503 has it. */
#pragma once

#include "shared/base/str.h"

typedef struct {
    const char *name;   /* Plain enough for a file's name. */
    const char *url;    /* Absolute. */
    const char *sha256; /* NULL if the page gives none. */
} IndexFile;

typedef LIST(IndexFile) IndexFiles;

/* `url` is the page's own. Files that were yanked are left out. */
IndexFiles simple_index_parse(const char *page, const char *url);
