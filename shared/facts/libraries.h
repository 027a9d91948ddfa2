/* Which file the dynamic loader would take for a library, and why. */
#pragma once

#include "shared/facts/common.h"

/* What it takes for wslcuda to get an item out of a shell file's line. */
typedef enum {
    LINE_IS_PLAIN,
    LINE_MUST_BE_NAMED, /* It does more than set the variable, or is not the user's alone. */
    LINE_CANNOT_BE_EDITED,
} LineEdit;

/* The line of a start-up or loader file that causes something. The file is empty if none does. */
typedef struct {
    const char *file;
    long long line;
    LineEdit edit;
} Origin;

typedef LIST(Origin) Origins;

/* In the loader's order, except that a program's own folders can stand on either side of
 * LD_LIBRARY_PATH. */
typedef enum {
    ROUTE_UNKNOWN,
    ROUTE_PRELOAD,
    ROUTE_OWN,          /* RPATH or RUNPATH, or the program opens it by its path. */
    ROUTE_LIBRARY_PATH, /* On Windows, PATH. */
    ROUTE_CACHE,
    ROUTE_SYSTEM,
} LoadRoute;

typedef struct {
    const char *path;   /* As the loader would open it. */
    const char *target; /* With links resolved. */
    LoadRoute route;
    Origin origin;
    const char *version; /* From the target's name, or from its wheel. */
    const char *toolkit; /* The version of the toolkit that holds it. */
    const char *package; /* Its owner, by dpkg, conda or pip. */
    bool is_stub;
    bool is_damaged; /* No library, so the loader stops at it with an error. */
} LibraryFile;

typedef struct {
    const char *name;        /* "libcudnn.so.9" */
    LIST(LibraryFile) files; /* The first one loads, and shadows the others. */
    LibraryFile bundled;     /* For a package: its environment's copy, reached or not. */
    const char *elsewhere;   /* If nothing loads: a toolkit's folder that has it. */
    const char *needed_by;   /* The first file that links to it. Empty if it is opened by name. */
    bool is_optional;        /* Only some uses need it. */
    bool is_assumed;         /* Only unconfirmed data says that it is needed. */
    bool is_torchs;          /* PyTorch needs it too, and has come to it first. */
} Library;

typedef LIST(Library) Libraries;

/* What a program with no search path of its own would load. */
typedef struct {
    Seen cache_read; /* Without ld.so.cache, "not found" proves nothing. */
    Libraries libraries;
    StrList driver_packages;       /* Installed parts of a Linux driver. */
    StrList needing_driver;        /* Toolkit packages that would go with them. */
    const char *smi, *smi_package; /* The nvidia-smi on PATH, with links resolved. */
} LoaderFacts;

const Library *library_find(Libraries libraries, const char *name);

/* Returns NULL if nothing would load. Takes NULL. */
const LibraryFile *library_winner(const Library *library);

extern const Schema origin_schema, library_schema, loader_schema;
