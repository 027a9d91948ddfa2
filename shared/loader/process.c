#include "shared/loader/process.h"

#include "shared/compat/cuda_libraries.h"
#include "shared/facts/known_packages.h"
#include "shared/loader/own_side.h"
#include "shared/os/files.h"

enum { MOST_FILES = 1000, MOST_REQUESTS = 2000, MOST_FOLDERS = 200 };

static void add_folders(StrList *folders, StrList more, StrList unseen)
{
    FOR_EACH (const char *, folder, more)
        if (folders->count < MOST_FOLDERS && !strlist_has(unseen, *folder))
            strlist_add_once(folders, *folder);
}

static StrList expand_origin(const Process *process, const char *list, const char *path)
{
    StrList items = str_split(list, ":");
    StrList folders = {0};
    /* A package's blindness is not that of NVIDIA's libraries, once they are loaded. */
    StrList unseen = cuda_library_of(path_name(path)) ? (StrList){0} : process->habits.unseen;
    for (size_t i = 0; i < items.count && i < MOST_FOLDERS; i++) {
        const char *rest = str_after(items.items[i], "$ORIGIN");
        if (!rest)
            rest = str_after(items.items[i], "${ORIGIN}");
        const char *folder = rest ? str_format("%s%s", path_parent(path), rest) : items.items[i];
        folder = path_is_absolute(folder)
                     ? file_cache_real_path(process->loader->binaries->cache, folder)
                     : NULL;
        if (folder && !strlist_has(unseen, folder))
            strlist_add_once(&folders, folder);
    }
    return folders;
}

/* A file with a RUNPATH uses no RPATH itself, but hands down what it has inherited. */
static LoadedFile *add_file(Process *process, Binary *binary, const char *path, StrList inherited,
                            bool skips_library_path)
{
    for (const Process *each = process; each; each = each->base)
        FOR_EACH (LoadedFile *const, known, each->files)
            if ((*known)->binary == binary)
                return *known;
    LoadedFile *file = mem_alloc(sizeof *file);
    *file = (LoadedFile){.binary = binary, .path = path, .handed_down = inherited};
    file->own.skips_library_path = skips_library_path;
    if (binary->head.runpath) {
        file->own.after = expand_origin(process, binary->head.runpath, path);
    } else {
        file->handed_down = expand_origin(process, binary->head.rpath, path);
        add_folders(&file->handed_down, inherited, process->habits.unseen);
        file->own.before = file->handed_down;
    }
    *LIST_ADD(process->files) = file;
    return file;
}

const Request *process_request(const Process *process, const char *name)
{
    const char *key = library_key(name);
    for (; process; process = process->base)
        if (index_find(&process->by_name, key) != INDEX_NONE)
            return &process->requests.items[index_find(&process->by_name, key)];
    return NULL;
}

static const LoadedFile *file_with_soname(const Process *process, const char *name)
{
    for (; process; process = process->base)
        FOR_EACH (LoadedFile *const, file, process->files)
            if (str_eq((*file)->binary->head.soname, name))
                return *file;
    return NULL;
}

static OwnFolders with_habits(const LoadingHabits *habits, const char *name, OwnFolders own)
{
    OwnFolders folders = {.before = own.before,
                          .after = own.after,
                          .last = habits->last,
                          .skips_library_path = own.skips_library_path};
    if (habits->first_for_cuda.count > 0 && cuda_library_of(name)) {
        folders.before = (StrList){0};
        add_folders(&folders.before, habits->first_for_cuda, habits->unseen);
        add_folders(&folders.before, own.before, habits->unseen);
    }
    return folders;
}

/* The folder from which the package's code, or an earlier import, would have loaded it. */
static const char *folder_beyond_search(const Process *process, Request *request)
{
    const LoadingHabits *habits = &process->habits;
    const char *key = library_key(request->name);
    FOR_EACH (const char *, path, habits->known_files)
        if (str_eq(library_key(path_name(*path)), key))
            return path_parent(*path);
    const Request *earlier = process_request(habits->optional_base, request->name);
    request->is_of_optional = earlier && earlier->file;
    return request->is_of_optional ? path_parent(earlier->file->path) : NULL;
}

static void search(Process *process, Request *request, OwnFolders own, StrList inherited)
{
    /* LD_PRELOAD's files are found by the search too, which also tells their route. */
    request->file = file_with_soname(process, library_key(request->name));
    request->folders = with_habits(&process->habits, request->name, own);
    const char *path = loader_find(process->loader, request->name, request->folders);
    Binaries *binaries = process->loader->binaries;
    if (request->file) {
        if (!path || binary_at(binaries, path) != request->file->binary)
            request->folders = (OwnFolders){.loaded = request->file->path};
        return;
    }
    const char *folder = path ? NULL : folder_beyond_search(process, request);
    if (folder) {
        request->folders.last = STRLIST(folder);
        path = loader_find(process->loader, request->name, request->folders);
    }
    if (path && process->files.count < MOST_FILES)
        request->file =
            add_file(process, binary_at(binaries, path), path, inherited, own.skips_library_path);
}

static const LoadedFile *request_library(Process *process, Request request, OwnFolders own,
                                         StrList inherited)
{
    const char *name = request.name;
    const char *key = library_key(name);
    /* The driver has checks of its own. */
    if (is_driver_library(name) || patterns_match(process->given, key) ||
        process->requests.count >= MOST_REQUESTS)
        return NULL;
    const Request *known = process_request(process, name);
    if (index_find(&process->by_name, key) != INDEX_NONE)
        return known->file;
    if (known && known->file) {
        request.file = known->file;
        request.folders = known->folders;
    } else {
        search(process, &request, own, inherited);
    }
    /* The loader is in every process, wherever its file lies. */
    if (!request.file && str_starts(name, "ld-linux"))
        return NULL;
    request.is_of_base = known && (known->file || !request.file);
    index_put(&process->by_name, key, process->requests.count);
    *LIST_ADD(process->requests) = request;
    return request.file;
}

/* Breadth first, as glibc does: the first file that needs a name decides where it is looked for. */
static void load_needs(Process *process, size_t first)
{
    for (size_t i = first; i < process->files.count; i++) {
        const LoadedFile *file = process->files.items[i];
        if (file->binary->head.is_garbled)
            continue;
        FOR_EACH (const char *, name, file->binary->head.needed)
            request_library(process, (Request){.name = *name, .asker = file}, file->own,
                            file->handed_down);
    }
}

/* They are opened by name, with the usual search. Only CUDA's, and the one that cuDNN needs, are
 * sure to be used. */
static void load_delayed(Process *process, size_t first)
{
    for (size_t i = first; i < process->files.count; i++) {
        const LoadedFile *file = process->files.items[i];
        OwnFolders folders = {.before = file->own.before};
        FOR_EACH (const char *, name, file->binary->head.delayed) {
            if (file->binary->head.is_garbled ||
                (!cuda_library_of(*name) && !str_eq_nocase(*name, ZLIB_OF_CUDNN)))
                continue;
            size_t next = process->files.count;
            request_library(process, (Request){*name, file, .is_delayed = true}, folders,
                            file->handed_down);
            load_needs(process, next);
        }
    }
}

const LoadedFile *process_load(Process *process, const char *path)
{
    Binary *binary = binary_at(process->loader->binaries, path);
    size_t first = process->files.count;
    bool skips = process->skips_library_path && !process->habits.searches_library_path;
    const LoadedFile *file =
        binary ? add_file(process, binary, path, process->handed_down, skips) : NULL;
    load_needs(process, first);
    load_delayed(process, first);
    return file;
}

const LoadedFile *process_load_program(Process *process, const char *path)
{
    const char *target = file_cache_real_path(process->loader->binaries->cache, path);
    const LoadedFile *program = target ? process_load(process, target) : NULL;
    process->is_of_program = true;
    if (program)
        process->handed_down = program->handed_down;
    return program;
}

const LoadedFile *process_open(Process *process, const char *name, OwnFolders folders)
{
    size_t first = process->files.count;
    const LoadedFile *file =
        request_library(process, (Request){.name = name}, folders,
                        folders.before.count > 0 ? folders.before : process->handed_down);
    load_needs(process, first);
    load_delayed(process, first);
    return file;
}

Process *process_new(const Loader *loader)
{
    Process *preloads =
        mem_copy(&(Process){.loader = loader, .given = loader->given}, sizeof(Process));
    FOR_EACH (const char *, name, loader->preloads) {
        const char *path = loader_find(loader, *name, (OwnFolders){0});
        if (path)
            process_load(preloads, path);
    }
    return process_after(preloads, (LoadingHabits){0});
}

Process *process_after(const Process *base, LoadingHabits habits)
{
    Process process = {.loader = base->loader,
                       .base = base,
                       .habits = habits,
                       .handed_down = base->handed_down,
                       .skips_library_path = base->skips_library_path,
                       .given = base->given};
    return mem_copy(&process, sizeof process);
}

bool process_is_whole(const Process *process)
{
    FOR_EACH (const Request, request, process->requests)
        if (!request->file && request->asker && !request->is_delayed)
            return false;
    FOR_EACH (LoadedFile *const, file, process->files)
        if ((*file)->binary->head.state != BINARY_USABLE || (*file)->binary->head.is_garbled)
            return false;
    return true;
}

static const LoadedFile *first_with_executable_stack(const Process *process)
{
    FOR_EACH (LoadedFile *const, file, process->files)
        if ((*file)->binary->head.needs_executable_stack && !(*file)->binary->head.is_garbled)
            return *file;
    return NULL;
}

const LoadedFile *process_refused_for_stack(const Process *process)
{
    const LoadedFile *file = first_with_executable_stack(process);
    const Process *start = process;
    while (start && !start->is_of_program)
        start = start->base;
    if (!file || !start)
        return NULL;
    /* Below it lies LD_PRELOAD. */
    for (; start; start = start->base)
        if (first_with_executable_stack(start))
            return NULL;
    return loader_refuses_executable_stack(process->loader) ? file : NULL;
}
