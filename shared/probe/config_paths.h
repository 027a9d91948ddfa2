/* Looks at the files that a .wslconfig names. */
#pragma once

#include "shared/conf/parse.h"
#include "shared/facts/host.h"

/* Returns the path by which this side reaches a Windows path, or NULL if it has none. */
typedef const char *LocalPath(const char *windows_path);

/* Fills in the machine's swap target and missing files. */
void probe_config_paths(const Conf *conf, Registrations distros, LocalPath *local_path,
                        Machine *machine);
