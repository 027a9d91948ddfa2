/* In Linux a package's binaries say where their libraries are, and Python adds nothing. */
#include "shared/scan/own_side.h"

#include "shared/compat/frameworks.h"
#include "shared/os/files.h"

#include <string.h>

const char *const library_signs[] = {".so", NULL};

bool is_library_name(const char *path)
{
    const char *version = str_behind(path_name(path), ".so.");
    return str_ends(path, ".so") || (version && !version[strspn(version, "0123456789.")]);
}

bool is_extension_module(const char *path)
{
    const char *name = path_name(path);
    return str_contains(name, ".cpython-") || str_ends(name, ".abi3.so") ||
           (str_ends(name, ".so") && !str_starts(name, "lib"));
}

bool is_program_name(const char *path)
{
    return !str_contains(path_name(path), ".so");
}

const char *python_tag_of(const char *path)
{
    return str_behind(path_name(path), ".cpython-");
}

StrList library_folders_of_wheel(void)
{
    return STRLIST("lib");
}

StrList library_folders_of_toolkit(void)
{
    return STRLIST("lib64", "lib", "nvvm/lib64");
}

const Process *load_interpreter(const Loader *loader, const PythonFacts *python)
{
    Process *process = process_new(loader);
    const LoadedFile *program =
        str_empty(python->python) ? NULL : process_load_program(process, python->python);
    bool is_read = program && program->binary->head.state == BINARY_USABLE;
    if (!is_read && python->environment.kind == ENV_CONDA)
        process->handed_down = STRLIST(path_join(python->environment.root, "lib"));
    return process;
}

static StrList paths_of(Texts names, const Framework *framework)
{
    StrList paths = {0};
    FOR_EACH (const char *const, name, names)
        strlist_add(&paths, path_join(path_parent(framework->folder),
                                      with_cuda_major(*name, framework->cuda)));
    return paths;
}

FrameworkFiles framework_files(const Scan *scan, const GpuPackage *descriptor,
                               const Framework *framework)
{
    (void)scan;
    return (FrameworkFiles){paths_of(descriptor->earlier_binaries, framework),
                            paths_of(descriptor->binaries, framework)};
}

const Process *prepare_import(const Scan *scan, Importing importing, const Process *base,
                              LoadingHabits *habits, LoadedCode *code)
{
    (void)scan;
    (void)importing;
    (void)habits;
    (void)code;
    return base;
}

OwnFolders folders_for_opening(const Scan *scan, OwnFolders own, LoadedCode *code)
{
    (void)scan;
    (void)code;
    return own;
}
