/* Finds cuDNN and NCCL: in each toolkit, in the system's folders and in the Python environment. */
#include "wsl/probe/software.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/os/files.h"
#include "shared/probe/toolkit_files.h"
#include "wsl/loader/elf.h"
#include "wsl/os/linux.h"
#include "wsl/probe/dpkg.h"

#include <string.h>

typedef struct {
    const char *name;
    int oldest_major, newest_major; /* The sonames to try, beyond those that a header names. */
    const char *(*find_header)(const char *root, const char **version);
} Product;

static const char *find_library(const Product *product, const char *root, const char *version)
{
    static const char *const places[] = {"lib64", "lib", "targets/x86_64-linux/lib",
                                         "lib/x86_64-linux-gnu"};
    /* The unversioned name is the one that a build links. */
    StrList endings = STRLIST("");
    if (version)
        strlist_add(&endings, str_format(".%lld", version_part(version, 0)));
    for (int major = product->newest_major; major >= product->oldest_major; major--)
        strlist_add_once(&endings, str_format(".%d", major));
    StrList folders = {0};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (folder_exists(path_join(root, places[i])))
            strlist_add(&folders, path_join(root, places[i]));
    FOR_EACH (const char *, ending, endings) {
        FOR_EACH (const char *, folder, folders) {
            const char *path = str_format("%s/lib%s.so%s", *folder, product->name, *ending);
            if (file_exists(path))
                return path;
        }
    }
    return NULL;
}

/* A plain cp turns the links into copies, whose names tell less than the soname does. */
static const char *version_by_name(const char *path)
{
    const char *version = str_behind(path_name(str_or(os_real_path(path), path)), ".so.");
    return version ? version : str_behind(elf_read(path).soname, ".so.");
}

/* Reads libcudnn9-cuda-12 and nvidia-cudnn-cu12. */
static const char *cuda_major_in(const char *package)
{
    const char *dash = strrchr(package, '-');
    const char *major = str_contains(package, "-cuda-") ? dash + 1 : str_after(dash, "-cu");
    return version_is_valid(major) ? major : NULL;
}

static void look_at_parts(AddOn *cudnn)
{
    const char *own = version_by_name(cudnn->library);
    StrList parts = cudnn_parts(own);
    FOR_EACH (const char *, part, parts) {
        const char *name = str_format("libcudnn_%s.so.%lld", *part, version_part(own, 0));
        const char *path = path_join(path_parent(cudnn->library), name);
        if (!file_exists(path))
            strlist_add(&cudnn->missing_parts, name);
        else if (!version_is_of(own, version_by_name(path)) &&
                 !version_is_of(version_by_name(path), own))
            strlist_add(&cudnn->odd_parts, path_name(str_or(os_real_path(path), path)));
    }
}

static void look_in(Surroundings *around, const Product *product, const char *root, AddOns *all)
{
    AddOn found = {.root = root,
                   .in_environment =
                       str_contains(root, "-packages/nvidia/") ||
                       (around->conda.count > 0 && str_eq(root, around->python->environment.root))};
    found.header = product->find_header(root, &found.header_version);
    found.library = find_library(product, root, found.header_version);
    if (found.library) {
        LibraryFile file = library_file_at(&around->loader, found.library, ROUTE_UNKNOWN);
        file.version = version_by_name(found.library);
        describe_library_file(around, &file);
        found.library_version = file.version;
        found.package = file.package;
        found.cuda_major = cuda_major_in(str_or(file.package, ""));
    }
    if (found.library && str_eq(product->name, "cudnn"))
        look_at_parts(&found);
    if (found.header || found.library)
        *LIST_ADD(all->found) = found;
}

static AddOns probe(Surroundings *around, const Product *product)
{
    StrList roots = {0};
    FOR_EACH (const Toolkit, toolkit, around->toolkits->found)
        strlist_add(&roots, toolkit->root);
    strlist_add_once(&roots, "/usr");
    strlist_add_once(&roots, "/usr/local");
    FOR_EACH (const char *, folder, around->loader.library_path)
        if (os_real_path(*folder) && !str_contains(os_real_path(*folder), "x86_64-linux"))
            strlist_add_once(&roots, path_parent(str_or(os_real_path(*folder), *folder)));
    if (around->conda.count > 0)
        strlist_add_once(&roots, around->python->environment.root);
    FOR_EACH (const char *, site, around->python->sites)
        strlist_add_once(&roots, str_format("%s/nvidia/%s", *site, product->name));

    AddOns all = {.searched = true};
    FOR_EACH (const char *, root, roots)
        if (folder_exists(*root))
            look_in(around, product, *root, &all);
    Packages packages = dpkg_packages();
    FOR_EACH (const Package, package, packages)
        if (str_starts(package->name, product->name) && str_contains(package->name, "-repo-"))
            all.repository = package->name;
    return all;
}

AddOns probe_cudnn(Surroundings *around)
{
    return probe(around, &(Product){"cudnn", 5, 10, cudnn_header});
}

AddOns probe_nccl(Surroundings *around)
{
    return probe(around, &(Product){"nccl", 2, 2, nccl_header});
}
