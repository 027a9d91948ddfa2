/* A package is entered through the files that none of its others links to. Each is loaded in a
 * process of its own, so that a plug-in's fault stays that plug-in's. */
#pragma once

#include "shared/loader/process.h"

typedef enum {
    ROLE_UNKNOWN,   /* No descriptor tells. */
    ROLE_UNLISTED,  /* Its descriptor names the plug-ins, and this is none. */
    ROLE_ESSENTIAL, /* Every use of the GPU loads it. */
    ROLE_OPTIONAL,
} EntryRole;

typedef struct {
    const char *path;
    EntryRole role;
    Process *process;
    const char *lack; /* Filled in by code_add_entries. */
} EntryFile;

typedef LIST(EntryFile) EntryFiles;

/* Adds those that work, and those whose faults are the package's. The others become idle files.
 * With `has_cpu_side`, the package may well be meant to work without any of its libraries here.
 * `preferred_cuda` tells which of several builds of one file is meant, and may be NULL. */
void code_add_entries(LoadedCode *code, EntryFiles entries, bool has_cpu_side,
                      const char *preferred_cuda);
