/* Numbers that the kernel shows in /proc. */
#pragma once

#include <stdbool.h>

/* Reads a line such as "MemTotal:  8000 kB". */
bool read_counter(const char *path, const char *label, long long *value);

/* How many processes were killed for lack of memory since the boot, or -1 if that is not told. */
long long oom_kill_count(void);
