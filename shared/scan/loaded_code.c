#include "shared/scan/loaded_code.h"

#include "shared/binary/kernels.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/compat/toolkit.h"
#include "shared/os/files.h"
#include "shared/scan/records.h"

enum { MOST_LIBRARIES = 100, MOST_NOTES = 50 };

bool process_uses_gpu(const Process *process)
{
    FOR_EACH (LoadedFile *const, file, process->files)
        if (binary_has_gpu_code(&(*file)->binary->head))
            return true;
    return false;
}

const char *process_cuda_major(const Process *process)
{
    FOR_EACH (const Request, request, process->requests)
        if (cuda_major_of_library(request->name))
            return cuda_major_of_library(request->name);
    /* The runtime is linked statically by default. */
    FOR_EACH (LoadedFile *const, file, process->files) {
        KernelGroups groups;
        if ((*file)->binary->head.has_kernels && !cuda_library_of(path_name((*file)->path)) &&
            binary_kernels(process->loader->binaries, (*file)->binary, FATBIN_UNTIL_CLEAR,
                           &groups) &&
            kernels_ptx_cuda(groups))
            return str_until(kernels_ptx_cuda(groups), ".");
    }
    return NULL;
}

const char *process_lack(const Process *process)
{
    FOR_EACH (const Request, request, process->requests)
        if (!request->file && !request->is_delayed)
            return request->name;
    if (process_refused_for_stack(process))
        return "execstack";
    MissingSymbols missing = process_missing_symbols(process);
    return missing.count > 0 ? str_or(missing.items[0].symbol, missing.items[0].version) : NULL;
}

static void add_library(LoadedCode *code, const Process *process, const Request *request)
{
    if (library_find(code->libraries, request->name) || code->libraries.count == MOST_LIBRARIES)
        return;
    Library library = loader_resolve(process->loader, request->name, request->folders);
    library.needed_by = request->asker ? request->asker->path : NULL;
    library.is_assumed = request->is_delayed;
    library.is_torchs = request->is_of_optional || (request->is_of_base && code->needs_torch);
    *LIST_ADD(code->libraries) = library;
}

static bool is_noted(const LoadedCode *code, const MissingSymbol *missing)
{
    FOR_EACH (const MissingSymbol, known, code->missing_symbols)
        if (str_eq(known->library, missing->library))
            return true;
    return code->missing_symbols.count >= MOST_NOTES;
}

static void add_unreadable(LoadedCode *code, const char *path)
{
    if (code->unreadable.count < MOST_NOTES)
        strlist_add_once(&code->unreadable, path);
}

void code_add_loading(LoadedCode *code, const Process *process)
{
    FOR_EACH (const Request, request, process->requests)
        if (cuda_library_of(request->name) || !request->file)
            add_library(code, process, request);
    MissingSymbols symbols = process_missing_symbols(process);
    FOR_EACH (const MissingSymbol, missing, symbols) {
        const Request *request = process_request(process, missing->library);
        if (is_noted(code, missing))
            continue;
        *LIST_ADD(code->missing_symbols) = *missing;
        if (request)
            add_library(code, process, request);
    }
    const LoadedFile *refused = process_refused_for_stack(process);
    code->refused_for_stack = str_or(code->refused_for_stack, refused ? refused->path : NULL);
    /* A CUDA library that is no library at all is a known slip, which its own facts tell. */
    FOR_EACH (LoadedFile *const, file, process->files) {
        const BinaryFile *head = &(*file)->binary->head;
        if (head->is_garbled ||
            (head->state == BINARY_DAMAGED && !cuda_library_of(path_name((*file)->path))))
            add_unreadable(code, (*file)->path);
    }
}

void code_add_kernels(LoadedCode *code, const Process *process, const LoadedFile *file,
                      bool is_essential)
{
    if (!file->binary->head.has_kernels || file->binary->head.is_garbled ||
        code->kernels.count == MOST_NOTES)
        return;
    Binaries *binaries = process->loader->binaries;
    FOR_EACH (KernelFile, known, code->kernels) {
        if (binary_at(binaries, known->path) == file->binary) {
            known->is_essential |= is_essential;
            return;
        }
    }
    KernelFile kernels = {.path = file->path, .is_essential = is_essential};
    if (!binary_kernels(binaries, file->binary, FATBIN_UNTIL_CLEAR, &kernels.groups))
        add_unreadable(code, file->path);
    else if (kernels.groups.count > 0)
        *LIST_ADD(code->kernels) = kernels;
}

void code_add_own_kernels(LoadedCode *code, const Process *process, bool is_essential)
{
    FOR_EACH (LoadedFile *const, file, process->files)
        if (!cuda_library_of(path_name((*file)->path)))
            code_add_kernels(code, process, *file, is_essential);
}

static const char *cudnn_part_name(const char *part, const char *major)
{
    return library_name_here(str_format("libcudnn_%s.so.%s", part, major));
}

void code_open_cudnn(LoadedCode *code, Process *process)
{
    for (size_t i = 0; i < process->requests.count; i++) {
        Request cudnn = process->requests.items[i];
        const char *major = cudnn_major_of(cudnn.name);
        StrList parts = cudnn_parts(major);
        if (parts.count == 0 || !cudnn.file || cudnn.is_of_base || cudnn.is_of_optional ||
            cudnn.file->binary->head.state != BINARY_USABLE)
            continue;
        OwnFolders folders = cudnn.file->own;
        folders.after = strlist_from(folders.after.items, folders.after.count);
        strlist_extend(&folders.after, cudnn.folders.after);
        folders.skips_library_path = false;
        process_open(process, cudnn_part_name(parts.items[0], major), folders);
        /* Of all parts, only this one has every kernel for every GPU that the release serves. */
        FOR_EACH (const char *, part, parts) {
            const char *name = cudnn_part_name(*part, major);
            /* That is the part which can need zlibwapi.dll. */
            if (is_dll_name(name) && str_eq(*part, "cnn_infer") &&
                loader_find(process->loader, name, folders))
                process_open(process, name, folders);
            const char *path =
                str_starts(*part, "ops") ? loader_find(process->loader, name, folders) : NULL;
            if (path)
                code_add_kernels(code, process,
                                 &(LoadedFile){.binary = binary_at(process->loader->binaries, path),
                                               .path = path},
                                 true);
        }
    }
}
