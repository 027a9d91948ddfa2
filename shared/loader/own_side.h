/* What each system's loader does in its own way. wsl/loader/ and win/loader/ each provide these,
 * and loader_for. */
#pragma once

#include "shared/loader/process.h"

BinaryFile binary_file_read(const char *path);

/* Fails if the file or its GPU code cannot be read. */
bool binary_file_kernels(const char *path, FatbinReach reach, KernelGroups *groups);

/* The name that one of NVIDIA's libraries has on this side. */
const char *library_name_here(const char *soname);

/* Whether a running program cannot open a library that needs an executable stack. */
bool loader_refuses_executable_stack(const Loader *loader);

/* Adds those of the files that a whole process has loaded beyond its base. Fails if a file could
 * not be read. */
bool find_missing_symbols(const Process *process, MissingSymbols *missing);
