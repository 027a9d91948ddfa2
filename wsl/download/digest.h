/* SHA-256 of files, by the distro's own tools. */
#pragma once

#include "shared/download/digest.h"
#include "shared/os/task.h"

Task digest_start(const char *file);

/* Returns the hexadecimal digest of a task that has ended, or NULL if it failed. */
const char *digest_of_task(const Task *task);

/* The same for several files in one process. It gives none if any of them fails. */
Task digests_start(StrList files);
StrList digests_of_task(const Task *task);
