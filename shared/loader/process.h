/* What a process would have loaded, and what it would fail to load. Nothing is run. */
#pragma once

#include "shared/facts/binaries.h"
#include "shared/loader/search.h"

typedef struct Process Process;

/* A program or library in a process. */
typedef struct {
    Binary *binary;
    const char *path; /* As it was opened, which decides its $ORIGIN. */
    OwnFolders own;   /* Where its needs are looked for. */
    StrList handed_down;
} LoadedFile;

/* One search for a library. */
typedef struct {
    const char *name;
    const LoadedFile *asker; /* NULL if it is opened by name. */
    const LoadedFile *file;  /* NULL if it is not found. */
    OwnFolders folders;
    bool is_of_base;     /* The base has come to it first; the rest is of that search. */
    bool is_of_optional; /* Only `optional_base` has it. */
    bool is_delayed;     /* Its asker loads without it, and fails at its first use. */
} Request;

/* What a package's own code does to find its libraries, beside the loader. */
typedef struct {
    StrList first_for_cuda;       /* It opens CUDA's libraries from these before any search. */
    StrList last;                 /* It opens a library from these if the search fails. */
    StrList unseen;               /* It misses these, whatever its binaries say. */
    StrList known_files;          /* It may open these libraries by their paths beforehand. */
    const Process *optional_base; /* What the user may have imported before it. */
    bool loads_nothing_else;      /* So a symbol is missing even if its library is not loaded. */
    bool searches_library_path;   /* Although its process would not. */
} LoadingHabits;

struct Process {
    const Loader *loader;
    const Process *base; /* What was loaded before, or NULL. It stays as it is. */
    LoadingHabits habits;
    StrList handed_down; /* The RPATH of the program; on Windows, its folder and the added ones. */
    bool skips_library_path; /* For the files that it loads by their paths. */
    bool is_of_program;      /* It is what a program starts with, and no later dlopen. */
    Texts given;             /* As the loader's. */
    LIST(LoadedFile *) files;
    LIST(Request) requests; /* Each name once, without the driver's libraries. */
    Index by_name;
};

/* A process that has loaded nothing but LD_PRELOAD. */
Process *process_new(const Loader *loader);

Process *process_after(const Process *base, LoadingHabits habits);

/* Load a file with all that it needs. They return NULL for one that the loader would pass over. */
const LoadedFile *process_load(Process *process, const char *path);
const LoadedFile *process_load_program(Process *process, const char *path);

/* As dlopen of a bare name by a file with these folders. Returns NULL if it is not found. */
const LoadedFile *process_open(Process *process, const char *name, OwnFolders folders);

/* Its own search for that name, or that of a base; or NULL. */
const Request *process_request(const Process *process, const char *name);

/* Whether every library that it links to was found, and can be read. */
bool process_is_whole(const Process *process);

/* The first of its files that glibc would not open, since the program has started with a stack that
 * is not executable; or NULL. */
const LoadedFile *process_refused_for_stack(const Process *process);

typedef LIST(MissingSymbol) MissingSymbols;

enum { MOST_MISSING = 20 };

/* Those of the files that it has loaded beyond its base. None unless it is whole. */
MissingSymbols process_missing_symbols(const Process *process);
