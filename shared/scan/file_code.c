/* What any one program or library loads. */
#include "shared/scan/scan.h"

#include "shared/compat/cuda_libraries.h"
#include "shared/os/files.h"
#include "shared/scan/entry_files.h"
#include "shared/scan/loaded_code.h"
#include "shared/scan/own_side.h"

static bool links_torch(const Binary *binary)
{
    FOR_EACH (const char *, name, binary->head.needed)
        if (is_torch_library(*name))
            return true;
    return false;
}

/* The host loads a plug-in with that one's folder and the next on the library path. */
static Process *load_plug_in(const Process *host, const char *path)
{
    StrList folders = STRLIST(path_parent(path), path_parent(path_parent(path)));
    Process *process = process_after(host, (LoadingHabits){.last = folders});
    process_load(process, path);
    return process;
}

static bool is_plug_in(const char *path)
{
    FOR_ROWS (PlugIn, row, plug_ins)
        if (str_eq(path_name(path), row->file))
            return true;
    return false;
}

static bool is_host_of(const Process *process, const PlugIn *row)
{
    FOR_EACH (LoadedFile *const, file, process->files)
        if (patterns_match(row->hosts, path_name((*file)->path)))
            return true;
    return false;
}

/* Only the last name of the pattern may have a star. */
static StrList folders_like(const char *pattern)
{
    StrList folders = {0};
    StrList names = str_contains(pattern, "*") ? folder_names(path_parent(pattern)) : STRLIST("");
    FOR_EACH (const char *, name, names) {
        const char *folder =
            os_real_path(**name ? path_join(path_parent(pattern), *name) : pattern);
        if (folder && (!**name || pattern_matches(path_name(pattern), *name)))
            strlist_add(&folders, folder);
    }
    return folders;
}

static void load_plug_ins(const Process *host, const PlugIn *row, EntryFiles *entries)
{
    const char *home = path_parent(host->files.items[0]->path);
    FOR_EACH (const char *const, pattern, row->folders) {
        StrList folders = folders_like(path_join(home, *pattern));
        FOR_EACH (const char *, folder, folders) {
            const char *path = path_join(*folder, row->file);
            if (binary_at(host->loader->binaries, path))
                *LIST_ADD(*entries) =
                    (EntryFile){path, ROLE_UNKNOWN, load_plug_in(host, path), NULL};
        }
    }
}

static Process *load_file(const Scan *scan, const char *path, LoadedCode *code)
{
    const Loader *loader = scan->interpreter->loader;
    const Binary *binary = binary_at(loader->binaries, path);
    if (is_plug_in(path))
        return load_plug_in(process_new(loader), path);
    if (!binary || is_program_name(path)) {
        Process *process = process_new(loader);
        process_load_program(process, path);
        return process;
    }
    const Process *base = process_new(loader);
    FOR_EACH (const char *, site, scan->python->sites)
        if (path_relative(*site, path))
            base = scan->interpreter;
    /* On Windows a module names Python's own DLL. */
    if (str_ends(path, ".pyd"))
        base = scan->interpreter;
    /* PyTorch's own libraries are in that process already. */
    code->needs_torch = links_torch(binary) && !is_torch_library(path_name(path));
    if (code->needs_torch && scan->torch)
        base = scan->torch;
    Process *process = process_after(base, (LoadingHabits){0});
    process_load(process, path);
    return process;
}

LoadedCode scan_file(const Scan *scan, const char *path)
{
    LoadedCode code = {.for_cuda = SEEN_NO};
    Process *process = load_file(scan, path, &code);
    if (process->files.count == 0)
        return code;
    const LoadedFile *file = process->files.items[0];
    KernelFile own = {.path = file->path, .is_essential = true};
    if (file->binary->head.has_kernels && !file->binary->head.is_garbled &&
        binary_kernels(process->loader->binaries, file->binary, FATBIN_WHOLE, &own.groups) &&
        own.groups.count > 0)
        *LIST_ADD(code.kernels) = own;
    EntryFiles entries = {0};
    if (process_uses_gpu(process)) {
        *LIST_ADD(entries) = (EntryFile){file->path, ROLE_UNKNOWN, process, NULL};
    } else {
        code_add_loading(&code, process);
        FOR_ROWS (PlugIn, row, plug_ins)
            if (is_host_of(process, row))
                load_plug_ins(process, row, &entries);
    }
    code_add_entries(&code, entries, false, NULL);
    return code;
}
