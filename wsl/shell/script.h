/* Follows the variables through shell files by reading alone, for what must not or cannot be run:
 * an environment's activation during a look, and the files of shells that cannot trace. Every
 * condition is taken as true, and the bodies of functions are passed over. */
#pragma once

#include "shared/base/index.h"
#include "wsl/shell/assignments.h"

/* Start with the variables alone, and leave all changes to script_read. */
typedef struct {
    StrList variables;
    Assignments assignments; /* Of the judged variables. */
    StrList files;           /* Read so far, with those that they load. */
    bool is_cut_short;       /* It met a limit, so later lines may have set something else. */
    Index positions;         /* Of the variables, by name. */
    size_t assigned, expanded_bytes;
} ScriptReading;

void script_read(ScriptReading *reading, const char *path);

/* /etc/environment, and the start-up files of a login shell that cannot trace. */
StrList untraceable_files(const char *shell, const char *home);
