/* Where Windows looks for a DLL, and what it loads. */
#include "shared/loader/own_side.h"

#include "shared/binary/pe.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/os/variables.h"
#include "win/os/win32.h"

static const char *system_folder(void)
{
    static const char *folder;
    if (!folder)
        folder = path_parent(system_path("x"));
    return folder;
}

Loader loader_for(StrList variables, const char *folder)
{
    /* An API set stands for a part of Windows, and a copy of its C library is passed over. */
    static const char *const given[] = {"api-ms-*", "ext-ms-*", "ucrtbase.dll"};
    /* The current folder is searched too, but a program is not always started in it. */
    (void)folder;
    return (Loader){.binaries = binaries_open(NULL),
                    .given = {given, COUNT_OF(given)},
                    .first_system_folders = STRLIST(system_folder(), path_parent(system_folder())),
                    .library_path = local_path_folders(variable_in(variables, "PATH"))};
}

/* What those need and have is Windows' own affair. */
static bool is_of_windows_itself(const char *path)
{
    const char *name = path_name(path);
    return path_relative(system_folder(), path) && !cuda_library_of(name) && !system_dll_of(name);
}

BinaryFile binary_file_read(const char *path)
{
    BinaryFile file = {.state = BINARY_USABLE};
    if (!is_of_windows_itself(path)) {
        size_t errors = read_error_count();
        Bytes content = os_map_file(path);
        file = pe_read(content);
        if (content.size == 0 && (!file_exists(path) || folder_exists(path)))
            file.state = BINARY_ABSENT;
        else if (content.size == 0 && file_size(path) > 0)
            file = (BinaryFile){BINARY_USABLE, .is_garbled = true, .had_error = true};
        file.had_error |= read_error_count() > errors;
        os_unmap_file(content);
    }
    file.soname = str_lower(path_name(path));
    /* The folder of the file that is loaded serves all that it needs, just as such an RPATH. */
    file.rpath = "$ORIGIN";
    return file;
}

bool binary_file_kernels(const char *path, FatbinReach reach, KernelGroups *groups)
{
    Bytes content = os_map_file(path);
    bool is_read = pe_kernels(content, reach, groups);
    os_unmap_file(content);
    return is_read;
}

const char *library_name_here(const char *soname)
{
    return dll_of_soname(soname);
}

static StrList lacking_in(const char *path, StrList names)
{
    Bytes content = os_map_file(path);
    StrList lacking = pe_lacking_exports(content, names);
    os_unmap_file(content);
    return lacking;
}

static void find_missing_of(const Process *process, const LoadedFile *file, MissingSymbols *missing)
{
    Bytes content = os_map_file(file->path);
    FOR_EACH (const char *, name, file->binary->head.needed) {
        const Request *request = process_request(process, *name);
        if (!request || !request->file || is_of_windows_itself(request->file->path))
            continue;
        StrList lacking = lacking_in(request->file->path, pe_imports_from(content, *name));
        if (lacking.count > 0 && missing->count < MOST_MISSING)
            *LIST_ADD(*missing) = (MissingSymbol){file->path, request->name, lacking.items[0], "",
                                                  (long long)lacking.count};
    }
    os_unmap_file(content);
}

bool find_missing_symbols(const Process *process, MissingSymbols *missing)
{
    size_t errors = read_error_count();
    FOR_EACH (LoadedFile *const, file, process->files)
        if ((*file)->binary->head.needed.count > 0)
            find_missing_of(process, *file, missing);
    return read_error_count() == errors;
}

bool loader_refuses_executable_stack(const Loader *loader)
{
    (void)loader;
    return false;
}
