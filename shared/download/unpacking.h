/* The child processes that check and unpack archives: tar on Linux, and on Windows this program
 * itself. wsl/download/ and win/download/ provide these. */
#pragma once

#include "shared/download/manifest.h"
#include "shared/os/task.h"

/* Says which program is missing for them, or returns NULL. */
Error archives_lacking_tool(Archives archives);

/* The folder must exist. */
Task unpacking_start(const char *archive, const char *folder);

typedef enum { UNPACKED, UNPACKING_ESCAPES, UNPACKING_FILLS_DISK, UNPACKING_FAILED } UnpackingEnd;

UnpackingEnd unpacking_end(const Task *task);
