/* What a framework loads: its binaries, and the CUDA libraries that it opens by name. */
#include "shared/scan/scan.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/compat/frameworks.h"
#include "shared/compat/toolkit.h"
#include "shared/loader/own_side.h"
#include "shared/os/files.h"
#include "shared/scan/loaded_code.h"
#include "shared/scan/own_side.h"

static StrList sonames_for(const char *cuda, const char *cudnn)
{
    /* Some tell only the major, and the names changed within CUDA 11. */
    if (version_length(cuda) < 2)
        cuda = newest_cuda_of(cuda);
    StrList names = {0};
    StrList stems = STRLIST("cudart", "cublas", "cufft", "cusolver", "cusparse");
    FOR_EACH (const char *, stem, stems)
        if (cuda_soname(*stem, cuda))
            strlist_add(&names, cuda_soname(*stem, cuda));
    if (!str_empty(cudnn))
        strlist_add(&names, str_format("libcudnn.so.%lld", version_part(cudnn, 0)));
    return names;
}

/* For a framework that links its libraries, but whose binaries are not where they used to be. */
static StrList pinned_libraries(const Scan *scan, const GpuPackage *descriptor,
                                Framework *framework)
{
    const Package *package =
        package_find(scan->python->packages, descriptor->distributions.items[0]);
    StrList pins = package ? package->requirements : (StrList){0};
    FOR_EACH (const char *, text, pins) {
        Requirement pin = requirement_parse(*text);
        if (str_starts(pin.name, "nvidia-cudnn-cu")) {
            framework->cudnn = str_until(str_after(pin.specifier, "=="), ".");
            return sonames_for(framework->cuda, framework->cudnn);
        }
    }
    return (StrList){0};
}

static LoadingHabits habits_of(const Scan *scan, const GpuPackage *descriptor,
                               const Framework *framework)
{
    LoadingHabits habits = {.known_files =
                                scan_libraries_around(scan, strlist_of(descriptor->distributions))};
    habits.loads_nothing_else = descriptor->earlier_binaries.count > 0;
    if (RELEASE_HAS(descriptor, framework->version, misses_wheels))
        habits.unseen = scan->wheel_folders;
    else if (descriptor->opens_wheels_by_path)
        habits.last = scan->wheel_folders;
    return habits;
}

typedef LIST(const LoadedFile *) Files;

static Files load_binaries(Process *process, StrList paths)
{
    Files files = {0};
    FOR_EACH (const char *, path, paths) {
        const LoadedFile *file = process_load(process, *path);
        if (file)
            *LIST_ADD(files) = file;
    }
    return files;
}

/* It is not known which of its binaries opens a library, so the folders of all count. */
static OwnFolders folders_of(const Scan *scan, const Process *process, Files binaries,
                             const GpuPackage *descriptor, const Framework *framework)
{
    OwnFolders all = {0};
    bool is_read = false;
    FOR_EACH (const LoadedFile *const, file, binaries) {
        is_read |= (*file)->binary->head.state == BINARY_USABLE;
        strlist_extend(&all.before, (*file)->own.before);
        strlist_extend(&all.after, (*file)->own.after);
    }
    if (!is_read)
        all = (OwnFolders){.before = process->handed_down, .after = STRLIST(framework->folder)};
    if (descriptor->opens_wheels_by_path ||
        (!is_read && RELEASE_HAS(descriptor, framework->version, finds_wheels)))
        strlist_extend(&all.after, scan->wheel_folders);
    return all;
}

LoadedCode scan_framework(Scan *scan, const GpuPackage *descriptor, Framework *framework)
{
    LoadedCode code = {.for_cuda = framework->for_cuda, .cuda = framework->cuda};
    LoadingHabits habits = habits_of(scan, descriptor, framework);
    Importing importing = {descriptor->name, path_parent(framework->folder), framework->cuda};
    const Process *base = prepare_import(scan, importing, scan->interpreter, &habits, &code);
    Process *process = process_after(base, habits);
    FrameworkFiles files = framework_files(scan, descriptor, framework);
    load_binaries(process, files.earlier);
    bool is_for_cuda = framework->for_cuda == SEEN_YES && !str_empty(framework->cuda);
    if (str_eq(descriptor->name, "torch")) {
        scan->torch = process;
        scan->torch_cuda = is_for_cuda ? framework->cuda : NULL;
    }
    if (!is_for_cuda)
        return code;
    Files binaries = load_binaries(process, files.of_cuda);
    StrList opened = {0};
    if (!descriptor->links_libraries)
        opened = sonames_for(framework->cuda, framework->cudnn);
    else if (binaries.count == 0 || binaries.items[0]->binary->head.state != BINARY_USABLE)
        opened = pinned_libraries(scan, descriptor, framework);
    OwnFolders folders = folders_of(scan, process, binaries, descriptor, framework);
    FOR_EACH (const char *, name, opened)
        process_open(process, library_name_here(*name), folders_for_opening(scan, folders, &code));
    FOR_EACH (const Request, request, process->requests)
        if (descriptor->links_libraries && cudnn_major_of(request->name))
            framework->cudnn = cudnn_major_of(request->name);
    /* Where it states its GPUs or compiles as it runs, most kernels are not in that section. */
    if (!descriptor->compiles_kernels && framework->targets.count == 0)
        FOR_EACH (const LoadedFile *const, file, binaries)
            code_add_kernels(&code, process, *file, true);
    code_open_cudnn(&code, process);
    code_add_loading(&code, process);
    /* Of the DLLs that it opens, its files name only the runtime and cuDNN. */
    FOR_EACH (Library, library, code.libraries)
        library->is_assumed |= is_dll_name(library->name) && str_empty(library->needed_by) &&
                               !is_part_of_library(library->name, "cudart") &&
                               !is_part_of_library(library->name, "cudnn");
    return code;
}
