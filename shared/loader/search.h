/* Looks for a library where the system's loader would, and in its order. */
#pragma once

#include "shared/data/rows.h"
#include "shared/loader/binaries.h"

typedef struct {
    const char *name, *path;
} CacheEntry;

/* ld.so.cache */
typedef struct {
    bool is_valid;
    LIST(CacheEntry) entries; /* For x86-64, best first. They point into the bytes. */
} LoaderCache;

typedef struct {
    StrList preloads;
    StrList library_path;                         /* LD_LIBRARY_PATH, or Windows' PATH. */
    StrList first_system_folders, system_folders; /* Before that, and after the cache. */
    Texts given; /* Patterns of the libraries that every process has, whatever files there are. */
    bool forces_executable_stack;
    LoaderCache cache;
    Binaries *binaries;
} Loader;

/* The folders that the asking program or library brings itself. */
typedef struct {
    StrList before;     /* RPATH: ahead of LD_LIBRARY_PATH, and handed down to what it loads. */
    StrList after;      /* RUNPATH. */
    StrList last;       /* What its code opens by path once the search has failed. */
    const char *loaded; /* A file with that soname that was opened by path before, or NULL. */
    bool skips_library_path; /* As Python on Windows does for its modules. */
} OwnFolders;

/* For a process with these variables, started in that folder, which may be NULL. */
Loader loader_for(StrList variables, const char *folder);

/* Returns the path that the loader would open, or NULL. */
const char *loader_find(const Loader *loader, const char *name, OwnFolders own);

/* Gives every file of that name, each once. Fills only what the loader itself knows of them. */
Library loader_resolve(const Loader *loader, const char *name, OwnFolders own);

/* Describes one file in the same way. */
LibraryFile library_file_at(const Loader *loader, const char *path, LoadRoute route);
