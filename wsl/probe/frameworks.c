/* Works out which CUDA libraries a framework would load, from its own binaries' search paths. */
#include "wsl/probe/software.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/compat/frameworks.h"
#include "shared/compat/toolkit.h"
#include "shared/frameworks/own_code.h"
#include "shared/os/files.h"
#include "shared/probe/packages.h"
#include "wsl/loader/elf.h"
#include "wsl/os/linux.h"
#include "wsl/os/variables.h"

typedef struct {
    Surroundings *around;
    OwnFolders own;
    StrList bundles; /* The folders in which the environment keeps CUDA libraries. */
    Libraries libraries;
} Resolution;

static StrList wheel_folders(const PythonFacts *python)
{
    StrList folders = {0};
    FOR_EACH (const char *, site, python->sites) {
        StrList names = folder_names(path_join(*site, "nvidia"));
        FOR_EACH (const char *, name, names)
            if (folder_exists(str_format("%s/nvidia/%s/lib", *site, *name)))
                strlist_add(&folders, str_format("%s/nvidia/%s/lib", *site, *name));
    }
    return folders;
}

/* The binaries from which the framework loads CUDA. */
static StrList binaries_of(const GpuPackage *descriptor, const Framework *framework)
{
    StrList binaries = {0};
    FOR_EACH (const char *const, name, descriptor->binaries) {
        const char *path =
            path_join(path_parent(framework->folder), with_cuda_major(*name, framework->cuda));
        if (elf_state(path) == ELF_USABLE)
            strlist_add(&binaries, path);
    }
    return binaries;
}

static OwnFolders folders_of_python(const PythonFacts *python)
{
    const char *program = real_path(python->python);
    OwnFolders own = {0};
    if (program && elf_state(program) == ELF_USABLE)
        own.before = own_folders_of(program, own).before;
    else if (python->environment.kind == ENV_CONDA)
        strlist_add(&own.before, path_join(python->environment.root, "lib"));
    return own;
}

static StrList without(StrList folders, StrList unwanted)
{
    StrList kept = {0};
    FOR_EACH (const char *, folder, folders)
        if (!strlist_has(unwanted, *folder))
            strlist_add_once(&kept, *folder);
    return kept;
}

static OwnFolders folders_of(const PythonFacts *python, const GpuPackage *descriptor,
                             const Framework *framework, StrList wheels)
{
    StrList binaries = binaries_of(descriptor, framework);
    OwnFolders inherited = folders_of_python(python);
    OwnFolders all = binaries.count > 0 ? (OwnFolders){0} : inherited;
    FOR_EACH (const char *, binary, binaries) {
        OwnFolders own = own_folders_of(*binary, inherited);
        strlist_extend(&all.before, own.before);
        strlist_extend(&all.after, own.after);
    }
    if (binaries.count == 0)
        strlist_add(&all.after, framework->folder);
    if (RELEASE_HAS(descriptor, framework->version, misses_wheels))
        return (OwnFolders){without(all.before, wheels), without(all.after, wheels)};
    if (descriptor->opens_wheels_by_path ||
        (binaries.count == 0 && RELEASE_HAS(descriptor, framework->version, finds_wheels)))
        strlist_extend(&all.after, wheels);
    return all;
}

static bool is_cuda_library(const char *name)
{
    return strlist_has(STRLIST("libcudart", "libcublas", "libcublasLt", "libcufft", "libcurand",
                               "libcusolver", "libcusparse", "libcudnn", "libnccl", "libnvJitLink"),
                       str_until(name, "."));
}

static StrList sonames_for(const char *cuda, const char *cudnn)
{
    StrList names = {0};
    StrList stems = STRLIST("cudart", "cublas", "cufft", "cusolver", "cusparse");
    FOR_EACH (const char *, stem, stems)
        if (cuda_soname(*stem, cuda))
            strlist_add(&names, cuda_soname(*stem, cuda));
    if (!str_empty(cudnn))
        strlist_add(&names, str_format("libcudnn.so.%lld", version_part(cudnn, 0)));
    return names;
}

/* The binary names them. Failing that, the pins do. */
static StrList linked_libraries(const PythonFacts *python, const GpuPackage *descriptor,
                                Framework *framework)
{
    StrList binaries = binaries_of(descriptor, framework);
    StrList names = {0};
    StrList needed = binaries.count > 0 ? elf_read(binaries.items[0]).needed : (StrList){0};
    FOR_EACH (const char *, name, needed) {
        if (is_cuda_library(*name))
            strlist_add(&names, *name);
        framework->cudnn = str_or(str_after(*name, "libcudnn.so."), framework->cudnn);
    }
    const Package *package = package_find(python->packages, descriptor->distributions.items[0]);
    StrList pins = package && binaries.count == 0 ? package->requirements : (StrList){0};
    FOR_EACH (const char *, text, pins) {
        Requirement pin = requirement_parse(*text);
        if (str_starts(pin.name, "nvidia-cudnn-cu")) {
            framework->cudnn = str_until(str_after(pin.specifier, "=="), ".");
            names = sonames_for(framework->cuda, framework->cudnn);
        }
    }
    return names;
}

static void resolve(Resolution *resolution, const char *name, OwnFolders own)
{
    if (!name || library_find(resolution->libraries, name))
        return;
    Library library = resolve_library(resolution->around, name, own);
    FOR_EACH (const char *, folder, resolution->bundles) {
        if (!library.bundled.path && file_exists(path_join(*folder, name))) {
            library.bundled = library_file_at(path_join(*folder, name), ROUTE_OWN);
            describe_library_file(resolution->around, &library.bundled);
        }
    }
    FOR_EACH (const Toolkit, toolkit, resolution->around->toolkits->found) {
        const char *file = library.files.count > 0 || library.elsewhere
                               ? NULL
                               : first_existing(toolkit->root, STRLIST(path_join("lib64", name),
                                                                       path_join("lib", name)));
        library.elsewhere = file ? path_parent(file) : library.elsewhere;
    }
    *LIST_ADD(resolution->libraries) = library;
}

/* A library's own needs are searched by its own RUNPATH, which LD_LIBRARY_PATH overrides. */
static void resolve_needs_of(Resolution *resolution, const char *name, const char *cuda)
{
    const LibraryFile *file = library_winner(library_find(resolution->libraries, name));
    if (!file || file->is_damaged)
        return;
    ElfFile elf = elf_read(file->path);
    OwnFolders own = own_folders_of(file->path, resolution->own);
    strlist_extend(&own.after, resolution->own.after);
    FOR_EACH (const char *, needed, elf.needed)
        if (is_cuda_library(*needed))
            resolve(resolution, *needed, own);
    const char *linker = cuda_soname("nvJitLink", cuda);
    if (str_starts(name, "libcusparse") && linker &&
        loader_resolve(&resolution->around->loader, linker, own).files.count > 0)
        resolve(resolution, linker, own);
    const char *major = str_after(name, "libcudnn.so.");
    StrList parts = cudnn_parts(major);
    if (parts.count > 0)
        resolve(resolution, str_format("libcudnn_%s.so.%s", parts.items[0], major), own);
}

static Libraries resolve_all(Surroundings *around, const GpuPackage *descriptor,
                             Framework *framework)
{
    const PythonFacts *python = around->python;
    Resolution resolution = {.around = around, .bundles = wheel_folders(python)};
    resolution.own = folders_of(python, descriptor, framework, resolution.bundles);
    strlist_add(&resolution.bundles, path_join(framework->folder, "lib"));
    if (python->environment.kind == ENV_CONDA)
        strlist_add(&resolution.bundles, path_join(python->environment.root, "lib"));
    /* Some tell only the major, and the names changed within CUDA 11. */
    const char *cuda =
        version_length(framework->cuda) < 2 ? newest_cuda_of(framework->cuda) : framework->cuda;
    StrList names = descriptor->links_libraries ? linked_libraries(python, descriptor, framework)
                                                : sonames_for(cuda, framework->cudnn);
    FOR_EACH (const char *, name, names)
        resolve(&resolution, *name, resolution.own);
    FOR_EACH (const char *, name, names)
        resolve_needs_of(&resolution, *name, cuda);
    return resolution.libraries;
}

/* Python puts the current folder ahead of every installed package. */
static const char *find_shadow(const Surroundings *around, const GpuPackage *descriptor,
                               const Framework *framework)
{
    const char *module = descriptor->name;
    StrList folders = str_split(variable_in(around->shell->variables, "PYTHONPATH"), ":");
    if (around->shell->folder)
        strlist_add(&folders, around->shell->folder);
    FOR_EACH (const char *, folder, folders) {
        const char *file = first_existing(
            *folder, STRLIST(str_format("%s/__init__.py", module), str_format("%s.py", module)));
        if (file && !file_is_same(path_parent(file), framework->folder))
            return file;
    }
    return NULL;
}

Framework probe_framework(Surroundings *around, const GpuPackage *descriptor)
{
    const PythonFacts *python = around->python;
    StrList sites = {0};
    /* A source tree on PYTHONPATH has no record, and is no installation. */
    FOR_EACH (const char *, site, python->sites)
        if (!first_existing(*site, STRLIST("setup.py", "WORKSPACE")))
            strlist_add(&sites, *site);
    Framework framework = framework_read(descriptor, sites, python->packages);
    if (!framework.folder)
        return framework;
    framework.shadowed_by = find_shadow(around, descriptor, &framework);
    if (framework.for_cuda != SEEN_YES || str_empty(framework.cuda))
        return framework;
    framework.libraries = resolve_all(around, descriptor, &framework);
    const OwnCode *own = own_code_of(descriptor);
    if (own->conda_targets && framework.from_conda)
        framework.targets = own->conda_targets(python->environment.root);
    if (descriptor->uses_xla)
        probe_xla_files(around, descriptor, &framework);
    return framework;
}

void probe_package_needs(Surroundings *around, PythonFacts *python)
{
    FOR_EACH (const Package, package, python->packages) {
        const char *name = library_opened_by(package->name, package->version);
        if (!name)
            continue;
        Resolution resolution = {.around = around, .bundles = wheel_folders(python)};
        resolve(&resolution, name, folders_of_python(python));
        FOR_EACH (const Library, library, resolution.libraries)
            *LIST_ADD(python->needs) =
                (PackageNeed){str_format("%s %s", package->name, package->version), *library};
    }
}
