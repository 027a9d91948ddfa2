/* A line of a shell file, with the lines that a backslash, && or || joins to it. */
#pragma once

#include "shared/base/str.h"

typedef struct {
    long long line;   /* Its first. */
    size_t start;     /* The offset in the file's text. */
    const char *text; /* Without the last line end; NULL if there is no such line. */
} Statement;

/* Takes NULL. Shells differ in which of its lines they name, so any will do. */
Statement statement_at(const char *text, long long line);

/* Whether it has a . or source command. */
bool statement_loads_file(Statement statement);
