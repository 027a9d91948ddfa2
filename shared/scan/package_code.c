/* What a package beside the frameworks loads, whether a descriptor knows it or not. */
#include "shared/scan/scan.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/compat/frameworks.h"
#include "shared/loader/own_side.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/python/environment.h"
#include "shared/scan/entry_files.h"
#include "shared/scan/loaded_code.h"
#include "shared/scan/own_side.h"

#include <string.h>

enum { MOST_ENTRIES = 200, MOST_PROGRAMS = 4 };

typedef struct {
    const char *name; /* Below the site, as descriptors spell it. */
    const char *path;
    const Binary *binary; /* NULL if it is gone. */
    EntryRole role;
} OwnFile;

typedef struct {
    const Scan *scan;
    const ScannedPackage *package;
    const KnownPackage *known; /* NULL for a package that no row knows. */
    LIST(OwnFile) files;
    Index needed; /* The names that its files link to. */
    bool links_torch;
    LoadingHabits habits;
    const Process *base;
} Loading;

/* A module that is built for another Python is never imported. */
static bool is_for_other_python(const Loading *loading, const char *name)
{
    const char *tag = python_tag_of(name);
    const char *version = loading->scan->python->environment.python_version;
    return tag && !str_empty(version) &&
           version_part(tag, 0) != version_part(str_replace(version, ".", ""), 0);
}

/* Returns NULL if it loads none. */
static const char *binary_for_torchs_cuda(const Loading *loading)
{
    const KnownPackage *known = loading->known;
    if (!known || !known->per_cuda_binary || str_empty(loading->scan->torch_cuda))
        return NULL;
    const char *wanted = known->per_cuda_variable
                             ? variable_in(loading->scan->variables, known->per_cuda_variable)
                             : NULL;
    return known_binary_for_cuda(known, loading->package->version, loading->package->files,
                                 loading->scan->torch_cuda, wanted);
}

static EntryRole role_of(const KnownPackage *known, const char *name)
{
    if (!known)
        return ROLE_UNKNOWN;
    if (patterns_match(known->binaries, name))
        return ROLE_ESSENTIAL;
    if (patterns_match(known->optional_binaries, name))
        return ROLE_OPTIONAL;
    return known->optional_binaries.count > 0 && !known->unconfirmed.optional_binaries
               ? ROLE_UNLISTED
               : ROLE_UNKNOWN;
}

static void read_file(Loading *loading, const char *name, const char *for_cuda)
{
    const KnownPackage *known = loading->known;
    bool is_chosen = str_eq(name, for_cuda);
    if (is_for_other_python(loading, name) ||
        (known && !is_chosen &&
         (patterns_match(known->per_gpu_binaries, name) ||
          (known->per_cuda_binary && pattern_matches(known->per_cuda_binary, name)))))
        return;
    OwnFile file = {.name = name, .role = is_chosen ? ROLE_ESSENTIAL : role_of(known, name)};
    const char *folder = known && known->folder_variable
                             ? variable_in(loading->scan->variables, known->folder_variable)
                             : NULL;
    if (!str_empty(folder))
        file.path = path_join(folder, path_name(name));
    else
        file.path = path_is_absolute(name) ? name : path_join(loading->package->site, name);
    file.binary = binary_at(loading->scan->interpreter->loader->binaries, file.path);
    if (!file.binary && !str_empty(folder))
        return;
    *LIST_ADD(loading->files) = file;
    StrList needed = file.binary ? file.binary->head.needed : (StrList){0};
    FOR_EACH (const char *, library, needed) {
        index_put(&loading->needed, library_key(*library), 0);
        loading->links_torch |= is_torch_library(*library);
    }
}

static bool requires_any(const Loading *loading, StrList patterns)
{
    size_t position = index_find(&loading->scan->by_name, loading->package->name);
    FOR_EACH (const char *, line, loading->scan->distributions.items[position].requirements)
        if (patterns_match((Texts){patterns.items, patterns.count}, requirement_parse(*line).name))
            return true;
    return false;
}

static bool requires_nvidias_wheels(const Loading *loading)
{
    return requires_any(loading, STRLIST("nvidia-*", "cuda-*"));
}

/* One of the words of the column finds_cuda. A package that asks for PyTorch or for NVIDIA's wheels
 * is taken to know how to reach their libraries. */
static const char *way_to_cuda(const Loading *loading)
{
    const char *stated =
        loading->known ? known_finds_cuda(loading->known, loading->package->version) : NULL;
    if (stated)
        return stated;
    if (loading->links_torch || (loading->scan->torch && requires_any(loading, STRLIST("torch"))))
        return "torch";
    return requires_nvidias_wheels(loading) ? "pathfinder" : "system";
}

static StrList own_folders(const Loading *loading)
{
    StrList folders = {0};
    FOR_EACH (const OwnFile, file, loading->files)
        if (patterns_match(loading->known->library_folders, path_parent(file->name)))
            strlist_add_once(&folders, path_parent(file->path));
    FOR_EACH (const char *, folder, loading->scan->wheel_folders) {
        const char *below = path_relative(loading->package->site, *folder);
        if (below && patterns_match(loading->known->library_folders, below))
            strlist_add_once(&folders, *folder);
    }
    return folders;
}

/* The order of cuda-pathfinder: the wheels, conda's folder, the loader, and then CUDA_HOME. */
static void follow_pathfinder(const Scan *scan, LoadingHabits *habits)
{
    strlist_extend(&habits->first_for_cuda, scan->wheel_folders);
    const char *conda = variable_in(scan->variables, "CONDA_PREFIX");
    if (!str_empty(conda))
        strlist_extend(&habits->first_for_cuda,
                       STRLIST(path_join(conda, python_layout.conda_libraries),
                               path_join(conda, "nvvm/lib64")));
    const char *home = str_or(variable_in(scan->variables, "CUDA_HOME"),
                              variable_in(scan->variables, "CUDA_PATH"));
    StrList folders = str_empty(home) ? (StrList){0} : library_folders_of_toolkit();
    FOR_EACH (const char *, folder, folders)
        strlist_add(&habits->last, path_join(home, *folder));
}

static void choose_habits(Loading *loading, LoadedCode *code)
{
    const Scan *scan = loading->scan;
    const char *way = way_to_cuda(loading);
    LoadingHabits *habits = &loading->habits;

    FOR_EACH (const OwnFile, file, loading->files)
        if (file->binary)
            strlist_add(&habits->known_files, file->path);
    strlist_extend(&habits->known_files,
                   scan_libraries_around(scan, STRLIST(loading->package->name)));
    if (loading->known)
        habits->first_for_cuda = own_folders(loading);
    if (str_eq(way, "pathfinder"))
        follow_pathfinder(scan, habits);
    code->needs_torch = str_eq(way, "torch") || loading->links_torch;
    if (code->needs_torch && requires_nvidias_wheels(loading))
        habits->last = scan->wheel_folders;
    loading->base = code->needs_torch && scan->torch ? scan->torch : scan->interpreter;
    habits->optional_base = code->needs_torch ? NULL : scan->torch;
    const KnownTraits *row =
        loading->known ? KNOWN_TRAIT(loading->known, loading->package->version, finds_cuda) : NULL;
    code->is_assumed = row && row->unconfirmed.finds_cuda;
    Importing importing = {loading->known ? loading->known->name : NULL, loading->package->site,
                           NULL};
    loading->base = prepare_import(scan, importing, loading->base, habits, code);
}

/* A program knows nothing of Python, and conda's libraries are found by RPATH alone. */
static Process *load(const Loading *loading, const OwnFile *file)
{
    Process *process = is_program_name(file->path) ? process_new(loading->base->loader)
                                                   : process_after(loading->base, loading->habits);
    if (is_program_name(file->path))
        process_load_program(process, file->path);
    else
        process_load(process, file->path);
    return process;
}

static bool is_entry(const Loading *loading, const OwnFile *file)
{
    const BinaryFile *head = &file->binary->head;
    if (file->role == ROLE_ESSENTIAL)
        return true;
    /* Scripts, also those for the linker, are no damaged binaries. */
    if (head->state != BINARY_USABLE)
        return false;
    return index_find(&loading->needed, str_or(head->soname, path_name(file->path))) == INDEX_NONE;
}

static bool is_loaded_already(EntryFiles entries, const Binary *binary)
{
    FOR_EACH (const EntryFile, entry, entries)
        FOR_EACH (LoadedFile *const, file, entry->process->files)
            if ((*file)->binary == binary)
                return true;
    return false;
}

static bool is_named_for_gpu(const ScannedPackage *package)
{
    const char *label =
        str_format("-%s-%s", package->name, str_or(str_behind(package->version, "+"), ""));
    return str_contains(label, "gpu") || str_contains(label, "-cu");
}

static EntryFiles load_entries(const Loading *loading, bool *has_cpu_side)
{
    EntryFiles entries = {0};
    int programs = 0;
    FOR_EACH (const OwnFile, file, loading->files) {
        if (!file->binary || !is_entry(loading, file) || entries.count == MOST_ENTRIES ||
            (is_program_name(file->path) && programs == MOST_PROGRAMS) ||
            (file->role != ROLE_ESSENTIAL && is_loaded_already(entries, file->binary)))
            continue;
        Process *process = load(loading, file);
        bool is_unreadable =
            file->binary->head.is_garbled || file->binary->head.state != BINARY_USABLE;
        /* A CPU build of a descriptor's package has the same files, so those count only if they
         * fail. */
        if (process_uses_gpu(process) || (is_unreadable && is_extension_module(file->path)) ||
            (file->role == ROLE_ESSENTIAL && (is_unreadable || process_lack(process)))) {
            *LIST_ADD(entries) = (EntryFile){file->path, file->role, process, NULL};
            programs += is_program_name(file->path);
        } else if (!loading->package->from_conda && !is_named_for_gpu(loading->package)) {
            *has_cpu_side = true;
        }
    }
    return entries;
}

static bool opens_libraries(const Loading *loading, const LoadedCode *code)
{
    const KnownPackage *known = loading->known;
    if (!known || !patterns_match(known->distributions, loading->package->name))
        return false;
    /* conda has CPU builds under the same name, and a wheel may tell nothing by its binaries. */
    return code->for_cuda == SEEN_YES || (!loading->package->from_conda && !known->gpu_build_sign);
}

/* The main binary opens them, so its folders count. */
static void open_by_name(const Loading *loading, const LibraryByName *row, LoadedCode *code)
{
    if (str_contains(row->library, "{major}") && str_empty(code->cuda))
        return;
    const char *name = library_name_here(with_cuda_major(row->library, code->cuda));
    Process *before = process_after(loading->base, loading->habits);
    OwnFolders folders = {.before = loading->base->handed_down};
    FOR_EACH (const OwnFile, file, loading->files) {
        const LoadedFile *opener =
            file->binary && file->role == ROLE_ESSENTIAL ? process_load(before, file->path) : NULL;
        folders = opener ? opener->own : folders;
    }
    Process *process = process_after(loading->base, loading->habits);
    process_open(process, name, folders_for_opening(loading->scan, folders, code));
    code_open_cudnn(code, process);
    size_t first = code->libraries.count;
    code_add_loading(code, process);
    for (size_t i = first; i < code->libraries.count; i++) {
        code->libraries.items[i].is_optional = row->is_optional;
        code->libraries.items[i].is_assumed = row->unconfirmed.library;
    }
    code->for_cuda = SEEN_YES;
    code->cuda = str_or(code->cuda, cuda_major_of_library(name));
}

static const char *cuda_by_name(const ScannedPackage *package)
{
    const char *label = cuda_of_build_label(str_behind(package->version, "+"));
    const char *ending = strrchr(package->name, '-');
    const char *major = str_or(str_after(ending, "-cuda"), str_after(ending, "-cu"));
    return version_is_valid(major) ? str_format("%.2s", major) : label;
}

LoadedCode scan_package(const Scan *scan, const ScannedPackage *package)
{
    LoadedCode code = {.for_cuda = package->files.count > 0 ? SEEN_NO : SEEN_UNKNOWN};
    Loading loading = {.scan = scan,
                       .package = package,
                       .known = known_package_in(known_package_of(package->name), package->site)};
    const char *for_cuda = binary_for_torchs_cuda(&loading);
    FOR_EACH (const char *, name, package->files)
        read_file(&loading, *name, for_cuda);
    choose_habits(&loading, &code);
    bool has_cpu_side = false;
    EntryFiles entries = load_entries(&loading, &has_cpu_side);
    code_add_entries(&code, entries, has_cpu_side, scan->torch_cuda);
    /* conda's recipes move files that pip's record still lists. */
    FOR_EACH (const OwnFile, file, loading.files) {
        if (file->binary || package->from_conda || file->role != ROLE_ESSENTIAL ||
            library_find(code.libraries, file->path))
            continue;
        *LIST_ADD(code.libraries) = (Library){.name = file->path};
        code.for_cuda = SEEN_YES;
    }
    const char *named = cuda_by_name(package);
    if (loading.known && named && !str_contains(package->version, "+"))
        code.for_cuda = SEEN_YES;
    if (code.for_cuda == SEEN_YES && named && (!code.cuda || version_agrees(named, code.cuda, 1)))
        code.cuda = named;
    if (opens_libraries(&loading, &code))
        FOR_ROWS (LibraryByName, row, loading.known->opens)
            if (version_is_between(package->version, row->first, row->last))
                open_by_name(&loading, row, &code);
    return code;
}
