/* Follows the variables through shell files, by reading alone. Every condition is taken as true,
 * and the bodies of functions are passed over. */
#pragma once

#include "base/index.h"
#include "facts/libraries.h"

typedef struct {
    Origin origin;
    const char *name;
    const char *addition; /* The value, with the variable's own earlier value left out. */
} Assignment;

/* Start with the variables alone, and leave all changes to script_read. */
typedef struct {
    StrList variables;
    LIST(Assignment) assignments;
    StrList files;     /* Read so far, with those that they load. */
    bool is_cut_short; /* It met a limit, so later lines may have set something else. */
    Index positions;   /* Of the variables, by name. */
    size_t expanded_bytes;
} ScriptReading;

void script_read(ScriptReading *reading, const char *path);

/* The last line that gives the variable this value, or puts this folder into it. */
Origin script_origin(const ScriptReading *reading, const char *name, const char *item);

/* The files that this shell reads at an interactive login, in order. */
StrList startup_files(const char *shell, StrList variables);
