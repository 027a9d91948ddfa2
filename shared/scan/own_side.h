/* How Python and its packages name and find their binaries on this side. wsl/scan/ and win/scan/
 * each provide these. */
#pragma once

#include "shared/scan/scan.h"

/* A library's path holds one of these, which is quick to see. Ends with NULL. */
extern const char *const library_signs[];

bool is_library_name(const char *path);

/* For a file that is a binary of either kind. */
bool is_program_name(const char *path);

/* Whether Python would import that file, and not only load it for another. */
bool is_extension_module(const char *path);

/* Returns "312..." for a module that is built for Python 3.12 alone, else NULL. */
const char *python_tag_of(const char *path);

/* The folders of libraries that one of NVIDIA's wheels, or a toolkit, can have. */
StrList library_folders_of_wheel(void);
StrList library_folders_of_toolkit(void);

/* What has been loaded, and added to the search, when the user's code starts. */
const Process *load_interpreter(const Loader *loader, const PythonFacts *python);

/* A framework's binaries, by their paths. */
typedef struct {
    StrList earlier, of_cuda;
} FrameworkFiles;

FrameworkFiles framework_files(const Scan *scan, const GpuPackage *descriptor,
                               const Framework *framework);

/* A package that is about to be loaded. */
typedef struct {
    const char *descriptor; /* May be NULL. */
    const char *site, *cuda;
} Importing;

/* Returns the process on top of which it loads, with what its code does to the search before. */
const Process *prepare_import(const Scan *scan, Importing importing, const Process *base,
                              LoadingHabits *habits, LoadedCode *code);

/* The folders with which a binary that has these opens a library by its name. */
OwnFolders folders_for_opening(const Scan *scan, OwnFolders own, LoadedCode *code);
