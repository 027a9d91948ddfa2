#include "shared/scan/scan.h"

#include "shared/base/requirement.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/os/files.h"
#include "shared/scan/own_side.h"

static StrList wheel_folders(FileCache *cache, const PythonFacts *python)
{
    StrList folders = {0};
    StrList inners = library_folders_of_wheel();
    FOR_EACH (const char *, site, python->sites) {
        StrList names = folder_names(path_join(*site, "nvidia"));
        FOR_EACH (const char *, name, names) {
            FOR_EACH (const char *, inner, inners) {
                const char *folder = path_join(*site, str_format("nvidia/%s/%s", *name, *inner));
                if (file_identity(cache, folder))
                    strlist_add(&folders, folder);
            }
        }
    }
    return folders;
}

/* Copies that auditwheel has renamed serve only their own package. For CUDA and PyTorch there are
 * rules of their own. */
static void add_libraries(const Distribution *distribution, StrList *paths)
{
    FOR_EACH (const char *, file, distribution->files) {
        const char *name = path_name(*file);
        if ((str_starts(name, "lib") || is_dll_name(name)) && !str_contains(*file, ".libs/") &&
            !cuda_library_of(name))
            strlist_add(paths, distribution_file(distribution, *file));
    }
}

StrList scan_libraries_around(const Scan *scan, StrList names)
{
    StrList paths = {0};
    Index seen = {0};
    index_put(&seen, "torch", 0);
    for (size_t i = 0; i < names.count; i++) {
        size_t position = index_find(&scan->by_name, names.items[i]);
        if (position == INDEX_NONE || index_find(&seen, names.items[i]) != INDEX_NONE)
            continue;
        index_put(&seen, names.items[i], 0);
        const Distribution *distribution = &scan->distributions.items[position];
        add_libraries(distribution, &paths);
        FOR_EACH (const char *, line, distribution->requirements)
            strlist_add(&names, requirement_parse(*line).name);
    }
    return paths;
}

Scan *scan_begin(const Loader *loader, const PythonFacts *python, StrList variables,
                 Distributions distributions)
{
    Scan *scan = mem_alloc(sizeof *scan);
    *scan = (Scan){.python = python,
                   .variables = variables,
                   .distributions = distributions,
                   .wheel_folders = wheel_folders(loader->binaries->cache, python),
                   .interpreter = load_interpreter(loader, python)};
    FOR_EACH (const Distribution, distribution, distributions)
        if (index_find(&scan->by_name, distribution->name) == INDEX_NONE)
            index_put(&scan->by_name, distribution->name,
                      (size_t)(distribution - distributions.items));
    return scan;
}

/* Returns NULL for a package that no row knows. A companion such as torchvision has its own. */
static const char *descriptor_name_of(const char *distribution)
{
    const KnownPackage *known = known_package_of(distribution);
    if (known)
        return known->name;
    const GpuPackage *framework = descriptor_of_package(distribution);
    return framework ? framework->name : NULL;
}

static bool gives_its_name(const Distribution *distribution)
{
    const KnownPackage *known = known_package_of(distribution->name);
    return known && patterns_match(known->distributions, distribution->name);
}

ScannedPackages scan_list_packages(const Scan *scan)
{
    ScannedPackages packages = {0};
    Index by_name = {0};
    FOR_EACH (const Distribution, each, scan->distributions) {
        const char *descriptor = descriptor_name_of(each->name);
        const char *key = str_or(descriptor, each->name);
        bool is_hidden = index_find(&by_name, key) != INDEX_NONE;
        if (!is_hidden && !descriptor && !each->has_gpu_code) {
            index_put(&by_name, key, INDEX_NONE - 1);
            continue;
        }
        if (!is_hidden) {
            index_put(&by_name, key, packages.count);
            *LIST_ADD(packages) = (ScannedPackage){.descriptor = descriptor, .site = each->site};
        }
        size_t position = index_find(&by_name, key);
        ScannedPackage *package = position < packages.count ? &packages.items[position] : NULL;
        /* A copy in a later site is never imported. */
        if (!package || !str_eq(package->site, each->site))
            continue;
        if (!package->name || gives_its_name(each)) {
            package->name = each->name;
            package->version = each->version;
            package->from_conda = each->from_conda;
        }
        strlist_extend(&package->files, each->files);
    }
    return packages;
}
