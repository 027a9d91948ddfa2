/* Each side takes checksums in its own way. */
#pragma once

#include "shared/os/task.h"

/* Gives the SHA-256 in hexadecimal. */
Error digest_of_file(const char *file, const char **digest);

/* The same in a child process. */
Task digest_start(const char *file);

/* Returns the hexadecimal digest of a task that has ended, or NULL if it failed. */
const char *digest_of_task(const Task *task);
