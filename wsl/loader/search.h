/* Looks for a library where glibc's loader would, and in its order. */
#pragma once

#include "wsl/loader/binaries.h"
#include "wsl/loader/cache.h"

typedef struct {
    StrList preloads, library_path, system_folders;
    LoaderCache cache;
    Binaries *binaries;
} Loader;

/* The folders that the asking program or library brings itself. */
typedef struct {
    StrList before;     /* RPATH: ahead of LD_LIBRARY_PATH, and handed down to what it loads. */
    StrList after;      /* RUNPATH. */
    StrList last;       /* What its code opens by path once the search has failed. */
    const char *loaded; /* A file with that soname that was opened by path before, or NULL. */
} OwnFolders;

/* For a process with these variables, started in that folder, which may be NULL. */
Loader loader_for(StrList variables, const char *folder);

/* Returns the path that the loader would open, or NULL. */
const char *loader_find(const Loader *loader, const char *name, OwnFolders own);

/* Gives every file of that name, each once. Fills only what the loader itself knows of them. */
Library loader_resolve(const Loader *loader, const char *name, OwnFolders own);

/* Describes one file in the same way. */
LibraryFile library_file_at(const Loader *loader, const char *path, LoadRoute route);

/* Every soname with one of these prefixes that the cache or LD_LIBRARY_PATH offers. */
StrList loader_sonames(const Loader *loader, StrList prefixes);
