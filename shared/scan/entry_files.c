#include "shared/scan/entry_files.h"

#include "shared/base/version.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/os/files.h"
#include "shared/scan/loaded_code.h"
#include "shared/scan/own_side.h"

enum { MOST_IDLE_FILES = 20 };

/* Builds of one file for several CUDAs, GPUs or releases differ only in the digits of their paths.
 */
static bool are_variants(const char *a, const char *b)
{
    for (;; a++, b++) {
        while (char_is_digit(*a))
            a++;
        while (char_is_digit(*b))
            b++;
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static bool works(const EntryFile *entry)
{
    return !entry->lack && process_is_whole(entry->process);
}

/* More than a helper that only calls the driver. */
static bool does_gpu_work(const EntryFile *entry)
{
    FOR_EACH (LoadedFile *const, file, entry->process->files)
        if ((*file)->binary->head.has_kernels)
            return true;
    FOR_EACH (const Request, request, entry->process->requests)
        if (cuda_library_of(request->name) || is_torch_library(request->name))
            return true;
    return false;
}

/* A library beyond the toolkit and PyTorch, such as TensorRT or FFmpeg, marks a plug-in. */
static bool lacks_add_on(const EntryFile *entry)
{
    FOR_EACH (const Request, request, entry->process->requests) {
        const CudaLibrary *kind = cuda_library_of(request->name);
        if (!request->file && !request->is_delayed && !system_dll_of(request->name) &&
            !(kind && kind->is_in_toolkit) && !is_torch_library(request->name))
            return true;
    }
    return false;
}

static bool is_preferred(const EntryFile *entry, const char *cuda)
{
    const char *major = process_cuda_major(entry->process);
    return major && !str_empty(cuda) && version_agrees(major, cuda, 1);
}

/* Of variants that all fail, one stands for the rest: that of the preferred CUDA, else the last. */
static bool has_better_variant(EntryFiles entries, const EntryFile *entry, const char *cuda)
{
    FOR_EACH (const EntryFile, other, entries) {
        if (other == entry || !are_variants(other->path, entry->path))
            continue;
        if (works(other) || is_preferred(other, cuda) > is_preferred(entry, cuda) ||
            (is_preferred(other, cuda) == is_preferred(entry, cuda) && other > entry))
            return true;
    }
    return false;
}

typedef struct {
    bool has_cpu_side;
    bool has_working_file;
    bool has_broken_core; /* A file that fails, and not for lack of an add-on. */
} Overview;

static bool is_packages_fault(const EntryFile *entry, Overview overview)
{
    if (entry->role == ROLE_ESSENTIAL || entry->role == ROLE_OPTIONAL)
        return entry->role == ROLE_ESSENTIAL;
    bool is_module = is_extension_module(entry->path);
    if (!overview.has_working_file)
        return (is_module || !overview.has_cpu_side) &&
               !(overview.has_broken_core && lacks_add_on(entry));
    /* Nobody ships a module that is meant to miss a symbol. */
    bool lacks_only_symbols = process_is_whole(entry->process);
    return is_module &&
           (lacks_only_symbols || (entry->role == ROLE_UNLISTED && !lacks_add_on(entry)));
}

static void add_entry(LoadedCode *code, const EntryFile *entry)
{
    code->for_cuda = SEEN_YES;
    code_add_own_kernels(code, entry->process, entry->role == ROLE_ESSENTIAL);
    code_open_cudnn(code, entry->process);
    code_add_loading(code, entry->process);
    /* Of builds for several majors, it takes one that the driver runs. */
    const char *major = process_cuda_major(entry->process);
    if (major && (!code->cuda || version_compare(major, code->cuda) < 0))
        code->cuda = major;
}

void code_add_entries(LoadedCode *code, EntryFiles entries, bool has_cpu_side,
                      const char *preferred_cuda)
{
    Overview overview = {.has_cpu_side = has_cpu_side};
    FOR_EACH (EntryFile, entry, entries) {
        entry->lack = process_lack(entry->process);
        if (entry->role == ROLE_OPTIONAL)
            continue;
        overview.has_working_file |=
            works(entry) && (entry->role == ROLE_ESSENTIAL || does_gpu_work(entry));
        overview.has_broken_core |= !works(entry) && !lacks_add_on(entry);
    }
    /* The essential files come first, since they tell the CUDA. */
    FOR_EACH (const EntryFile, entry, entries)
        if (entry->role == ROLE_ESSENTIAL &&
            (works(entry) || !has_better_variant(entries, entry, preferred_cuda)))
            add_entry(code, entry);
    const char *essential_cuda = code->cuda;
    FOR_EACH (const EntryFile, entry, entries) {
        bool counts = works(entry) || (is_packages_fault(entry, overview) &&
                                       !has_better_variant(entries, entry, preferred_cuda));
        if (counts && (entry->role == ROLE_UNKNOWN || entry->role == ROLE_UNLISTED))
            add_entry(code, entry);
        else if (!counts && entry->lack && code->idle_files.count < MOST_IDLE_FILES)
            *LIST_ADD(code->idle_files) = (IdleFile){entry->path, entry->lack};
    }
    code->cuda = str_or(essential_cuda, code->cuda);
}
