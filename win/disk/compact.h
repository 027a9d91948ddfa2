/* The stages of `disk compact`. */
#pragma once

#include "shared/disk/space.h"

/* Says why WSL must not be stopped and started again now, or returns NULL. */
Error obstacle_to_restarting(const HostFacts *host, const Registration *distro);

/* wsl.exe's arguments that tell the disk which of its blocks are free. */
StrList trim_arguments(const char *distro);

/* Stops WSL, compacts the distro's disk and starts the distro, and keeps a record of that in the
 * home. The user must have consented to the stop. */
Compaction compact_distro(const char *name);
