/* Loads every package with GPU code in the loader's model, and says where its libraries are from.
 */
#include "shared/software/software.h"

#include "shared/binary/kernels.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/compat/frameworks.h"
#include "shared/loader/own_side.h"
#include "shared/os/files.h"
#include "shared/python/environment.h"
#include "shared/scan/own_side.h"

static void find_copies(Surroundings *around, StrList bundles, Library *library)
{
    FOR_EACH (const char *, folder, bundles) {
        const char *path = path_join(*folder, library->name);
        if (!library->bundled.path && file_identity(around->loader.binaries->cache, path)) {
            library->bundled = library_file_at(&around->loader, path, ROUTE_OWN);
            describe_library_file(around, &library->bundled);
        }
    }
    if (library->files.count > 0)
        return;
    /* Python on Windows passes over the library path. */
    StrList folders =
        strlist_from(around->loader.library_path.items, around->loader.library_path.count);
    StrList inners = library_folders_of_toolkit();
    FOR_EACH (const Toolkit, toolkit, around->toolkits->found)
        FOR_EACH (const char *, inner, inners)
            strlist_add(&folders, path_join(toolkit->root, *inner));
    FOR_EACH (const char *, folder, folders)
        if (!library->elsewhere &&
            binary_at(around->loader.binaries, path_join(*folder, library->name)))
            library->elsewhere = *folder;
}

/* `own_folder` is a further one that can hold its own copies, or NULL. */
static void describe_libraries(Surroundings *around, Libraries *libraries, const char *own_folder)
{
    const Environment *environment = &around->python->environment;
    StrList bundles = {0};
    strlist_extend(&bundles, around->scan->wheel_folders);
    if (own_folder)
        strlist_add(&bundles, own_folder);
    if (environment->kind == ENV_CONDA)
        strlist_add(&bundles, path_join(environment->root, python_layout.conda_libraries));
    FOR_EACH (Library, library, *libraries)
        FOR_EACH (LibraryFile, file, library->files)
            describe_library_file(around, file);
    add_unnamed_needs(around, libraries);
    FOR_EACH (Library, library, *libraries)
        if (str_eq(path_name(library->name), library->name))
            find_copies(around, bundles, library);
}

/* In a framework's list, compute_90 stands for the machine code too. */
static StrList targets_of(const LoadedCode *code)
{
    StrList targets = {0};
    FOR_EACH (const KernelFile, file, code->kernels) {
        if (cuda_library_of(path_name(file->path)))
            continue;
        StrList all = kernels_main_targets(file->groups);
        FOR_EACH (const char *, target, all)
            if (!strlist_has(all, str_replace(*target, "sm_", "compute_")) ||
                str_starts(*target, "compute_"))
                strlist_add_once(&targets, *target);
    }
    return targets;
}

static void scan_frameworks(Surroundings *around, PythonFacts *python)
{
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        Framework *framework = &python->frameworks.items[descriptor_index(descriptor)];
        if (!framework->folder)
            continue;
        LoadedCode code = scan_framework(around->scan, descriptor, framework);
        describe_libraries(around, &code.libraries, path_join(framework->folder, "lib"));
        framework->libraries = code.libraries;
        if (framework->targets.count == 0)
            framework->targets = targets_of(&code);
        *LIST_ADD(python->scanned) = (ScannedPackage){.name = descriptor->distributions.items[0],
                                                      .descriptor = descriptor->name,
                                                      .version = framework->version,
                                                      .site = path_parent(framework->folder),
                                                      .from_conda = framework->from_conda,
                                                      .code = code};
    }
}

static void find_package_needs(Surroundings *around, PythonFacts *python)
{
    FOR_EACH (const Package, package, python->packages) {
        const char *name = library_opened_by(package->name, package->version);
        if (!name)
            continue;
        Library library =
            loader_resolve(&around->loader, library_name_here(name),
                           (OwnFolders){.before = around->scan->interpreter->handed_down});
        describe_libraries(around, &(Libraries){&library, 1}, NULL);
        *LIST_ADD(python->needs) =
            (PackageNeed){str_format("%s %s", package->name, package->version), library};
    }
}

void probe_scanned_packages(Surroundings *around, PythonFacts *python)
{
    FileCache *cache = around->loader.binaries->cache;
    around->distributions = distributions_read(cache, &python->environment, python->sites);
    around->scan = scan_begin(&around->loader, python, around->variables, around->distributions);
    scan_frameworks(around, python);
    ScannedPackages packages = scan_list_packages(around->scan);
    FOR_EACH (ScannedPackage, package, packages) {
        if (descriptor_named(package->descriptor))
            continue;
        package->code = scan_package(around->scan, package);
        describe_libraries(around, &package->code.libraries, NULL);
        *LIST_ADD(python->scanned) = *package;
    }
    find_package_needs(around, python);
    python->is_scanned = true;
    file_cache_save(cache);
}

LoadedCode probe_binary(const DistroFacts *facts, const char *path)
{
    Surroundings around = surroundings_of(facts);
    around.scan = scan_begin(&around.loader, around.python, around.variables, (Distributions){0});
    Framework torch = *python_framework(around.python, descriptor_named("torch"));
    if (!str_empty(torch.folder))
        scan_framework(around.scan, descriptor_named("torch"), &torch);
    LoadedCode code = scan_file(around.scan, path);
    describe_libraries(&around, &code.libraries, path_parent(path));
    return code;
}
