/* How a toolkit got onto the machine. */
#include "wsl/probe/software.h"

#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/probe/packages.h"
#include "wsl/probe/dpkg.h"

#include <string.h>

/* The ids of NVIDIA's keys 7FA2AF80 and 3BF863CC, as they stand in a binary keyring. */
#define RETIRED_KEY "\xF6\x0F\x4B\x3D\x7F\xA2\xAF\x80"
#define CURRENT_KEY "\xA4\xB4\x69\x96\x3B\xF8\x63\xCC"

typedef struct {
    const char *file, *text;
    long long line;
} AptSource;

typedef LIST(AptSource) AptSources;

static AptSources cuda_sources(void)
{
    StrList files = folder_names("/etc/apt/sources.list.d");
    FOR_EACH (const char *, file, files)
        *file = path_join("/etc/apt/sources.list.d", *file);
    strlist_add(&files, "/etc/apt/sources.list");
    AptSources sources = {0};
    FOR_EACH (const char *, file, files) {
        bool is_read_by_apt = str_ends(*file, ".list") || str_ends(*file, ".sources");
        StrList lines = str_lines(is_read_by_apt ? file_text(*file) : NULL);
        FOR_EACH (const char *, line, lines) {
            const char *text = str_until(*line, "#");
            if (str_contains(text, "/cuda/repos/") || str_contains(text, "/var/cuda-repo-"))
                *LIST_ADD(sources) = (AptSource){*file, text, line - lines.items + 1};
        }
    }
    return sources;
}

static bool only_wsl_sources(void)
{
    AptSources sources = cuda_sources();
    FOR_EACH (const AptSource, source, sources)
        if (!str_contains(source->text, "wsl-ubuntu"))
            return false;
    return sources.count > 0;
}

static bool any_holds(StrList keyrings, const char *key)
{
    FOR_EACH (const char *, keyring, keyrings) {
        Bytes bytes;
        if (!file_read(*keyring, FILE_LIMIT, &bytes).code && bytes_find(bytes, 0, key) < bytes.size)
            return true;
    }
    return false;
}

Origin probe_apt_source_with_old_key(void)
{
    AptSources sources = cuda_sources();
    FOR_EACH (const AptSource, source, sources) {
        if (!str_contains(source->text, "/cuda/repos/") || !str_ends(source->file, ".list"))
            continue;
        const char *own = str_behind(source->text, "signed-by=");
        StrList keyrings = STRLIST(own ? str_until(own, " ]") : "/etc/apt/trusted.gpg");
        StrList names = own ? (StrList){0} : folder_names("/etc/apt/trusted.gpg.d");
        bool may_be_in_armour = false;
        FOR_EACH (const char *, name, names) {
            strlist_add(&keyrings, path_join("/etc/apt/trusted.gpg.d", *name));
            may_be_in_armour |= str_ends(*name, ".asc") && !str_starts(*name, "debian") &&
                                !str_starts(*name, "ubuntu");
        }
        if (!may_be_in_armour && any_holds(keyrings, RETIRED_KEY) &&
            !any_holds(keyrings, CURRENT_KEY))
            return (Origin){.file = source->file, .line = source->line};
    }
    return (Origin){0};
}

static void read_conda_layout(Toolkit *toolkit, Packages conda)
{
    static const char *const names[] = {"cuda-toolkit",    "cuda-nvcc",   "cudatoolkit-dev",
                                        "cuda-nvcc-tools", "cudatoolkit", "cuda-cudart"};
    toolkit->layout = LAYOUT_CONDA;
    for (size_t i = 0; i < COUNT_OF(names) && !toolkit->package; i++) {
        const Package *package = package_find(conda, names[i]);
        if (!package)
            continue;
        toolkit->package = package->name;
        toolkit->is_dependency = str_eq(package->name, "cuda-nvcc-tools");
        if (str_empty(toolkit->version))
            toolkit->version = version_major_minor(package->version);
    }
}

static void read_wheel_layout(Toolkit *toolkit, const PythonFacts *python)
{
    const char *major = str_after(path_name(toolkit->root), "cu");
    const Package *runtime = package_find_wheel(python->packages, "nvidia-cuda-runtime", major);
    toolkit->layout = LAYOUT_WHEELS;
    toolkit->is_dependency = true;
    if (str_empty(toolkit->version) && runtime)
        toolkit->version = version_major_minor(runtime->version);
}

static void read_package_layout(Toolkit *toolkit)
{
    Packages packages = dpkg_packages();
    if (str_eq(toolkit->root, "/usr")) {
        const Package *package = package_find(packages, "nvidia-cuda-toolkit");
        toolkit->layout = LAYOUT_DISTRIBUTION;
        if (str_empty(toolkit->version) && package)
            toolkit->version = version_major_minor(package->version);
        return;
    }
    const char *whole = str_format("cuda-toolkit-%s", str_replace(toolkit->version, ".", "-"));
    toolkit->layout = only_wsl_sources() ? LAYOUT_WSL_PACKAGES : LAYOUT_NVIDIA_PACKAGES;
    if (package_find(packages, whole))
        toolkit->package = whole;
}

void probe_toolkit_layout(Toolkit *toolkit, const Surroundings *around)
{
    const char *root = toolkit->root;
    toolkit->layout = LAYOUT_FOLDER;
    if (folder_exists(path_join(root, "conda-meta")))
        read_conda_layout(toolkit, str_eq(root, around->python->environment.root)
                                       ? around->conda
                                       : conda_packages(root));
    else if (str_contains(root, "-packages/nvidia/"))
        read_wheel_layout(toolkit, around->python);
    else if ((toolkit->package = dpkg_owner(path_join(root, "bin/nvcc"))))
        read_package_layout(toolkit);
    else if (first_existing(root,
                            STRLIST("bin/cuda-uninstaller",
                                    str_format("bin/uninstall_cuda_%s.pl", toolkit->version))))
        toolkit->layout = LAYOUT_RUNFILE;
}
