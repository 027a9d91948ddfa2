/* What this machine has to compile with. */
#pragma once

#include "shared/facts/distro.h"

/* PATH, then the tools that `build --check` has advised to put into the home. */
const char *build_search_path(const DistroFacts *distro);

Compilers probe_compilers(const DistroFacts *distro, const char *toolkit, int timeout_seconds);

Capacity probe_capacity(const MemoryFacts *memory);

/* The folders that a program needs on its library path for that toolkit; none for the system's. */
StrList toolkit_library_folders(const char *root);
