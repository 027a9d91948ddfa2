/* Where the packages that were installed by name can be had again. */
#include "wsl/recovery/environment_record.h"

#include "shared/os/files.h"
#include "shared/plan/package_commands.h"
#include "shared/recovery/addresses.h"
#include "shared/recovery/profile.h"
#include "wsl/recovery/recovery.h"
#include "wsl/recovery/search.h"

#include <string.h>

typedef struct {
    const char *path;
    StrList files;
} WheelFolder;

typedef struct {
    EnvironmentRecord *record;
    StrList options;
    LIST(WheelFolder) folders;
    const char *torch_index; /* That of the installed PyTorch, if its version tells one. */
} Sources;

/* Returns the folder that the line gives to --find-links, or NULL. */
static const char *folder_of_option(const char *line)
{
    const char *path = str_after(line, "--find-links file://");
    return path ? percent_decoded(path) : NULL;
}

static void take_folder(Sources *sources, const char *path)
{
    FOR_EACH (const WheelFolder, known, sources->folders)
        if (str_eq(known->path, path))
            return;
    watch(&sources->record->watched, path);
    *LIST_ADD(sources->folders) = (WheelFolder){path, folder_names(path)};
}

static void take_options(Sources *sources, StrList lines, bool are_of_variables)
{
    FOR_EACH (const char *, line, lines) {
        const char *folder = folder_of_option(*line);
        const char *shared = pin_to_share(*line);
        if (folder)
            take_folder(sources, folder);
        /* A folder on the distro's own disk is lost with it, and its wheels are saved instead. */
        if (folder && !drive_of(folder))
            continue;
        if (are_of_variables && !strlist_has(sources->options, shared))
            strlist_add(&sources->record->listed.variable_indexes, shared);
        /* The last of these counts, so one that is named again moves to the end. */
        StrList others = {0};
        FOR_EACH (const char *, earlier, sources->options)
            if (!str_starts(shared, "--index-url ") || !str_eq(*earlier, shared))
                strlist_add(&others, *earlier);
        strlist_add_once(&others, shared);
        sources->options = others;
    }
}

static const char *main_index(const Sources *sources)
{
    const char *last = NULL;
    FOR_EACH (const char *, line, sources->options)
        last = str_starts(*line, "--index-url ") ? *line : last;
    return last;
}

/* A label of one of PyTorch's indexes, such as cu126, cpu or rocm6.2. */
static bool is_torch_label(const char *label)
{
    const char *number = str_or(str_after(label, "cu"), str_after(label, "rocm"));
    return strlist_has(STRLIST("cpu", "xpu"), label) ||
           (number && !number[strspn(number, "0123456789.")]);
}

/* Returns the start of the indexes that have this package's builds, or NULL. */
static const char *indexes_of(const char *name)
{
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        if (descriptor->index && str_starts(name, descriptor->name))
            return descriptor->index;
    return strlist_has(STRLIST("xformers", "fbgemm-gpu", "mslk", "executorch"), name) ? TORCH_INDEX
                                                                                      : NULL;
}

static const char *index_of_build(const NamedPackage *package)
{
    const char *label = str_behind(package->version, "+");
    const char *start = indexes_of(package->name);
    if (!start || !label || !is_torch_label(label))
        return NULL;
    return str_format("%s%s%s", start, str_contains(package->version, ".dev") ? "nightly/" : "",
                      label);
}

/* PyTorch Geometric's label pt28cu128 stands for the page torch-2.8.0+cu128.html. */
static const char *geometric_page(const char *label)
{
    const char *digits = str_after(label, "pt");
    size_t count = digits ? strspn(digits, "0123456789") : 0;
    if (count < 2 || !is_torch_label(digits + count))
        return NULL;
    return str_format("--find-links https://data.pyg.org/whl/torch-%c.%.*s.0+%s.html", *digits,
                      (int)count - 1, digits + 1, digits + count);
}

/* What follows the + in a version is never on PyPI, and may tell where it is. */
static const char *option_of_build(const Sources *sources, const NamedPackage *package)
{
    const char *label = str_behind(package->version, "+");
    const char *index = index_of_build(package);
    if (strlist_has(STRLIST("triton", "pytorch-triton"), package->name) && str_starts(label, "git"))
        index = sources->torch_index;
    if (index)
        return str_format("--index-url %s", index);
    if (str_eq(package->name, "vllm") && label && is_torch_label(label))
        return str_format("--index-url https://wheels.vllm.ai/%s/%s",
                          str_until(package->version, "+"), label);
    if (str_eq(package->name, "jaxlib") && str_starts(label, "cuda"))
        return "--find-links https://storage.googleapis.com/jax-releases/jax_cuda_releases.html";
    return geometric_page(label);
}

static const char *option_of_project(const ProjectIndexes *project, const NamedPackage *package)
{
    FOR_EACH (const PackageIndex, each, project->of_packages)
        if (str_eq(each->package, package->name) &&
            (!each->version || str_eq(each->version, package->version)))
            return each->option;
    return NULL;
}

static bool is_in_a_folder(Sources *sources, const NamedPackage *package)
{
    FOR_EACH (const WheelFolder, folder, sources->folders)
        if (!drive_of(folder->path) &&
            add_wheel_in_folder(sources->record, package, folder->path, folder->files))
            return true;
    return false;
}

/* Whether one of the user's own indexes can have a build that PyPI and its mirrors have not. */
static bool has_own_index(const Sources *sources)
{
    FOR_EACH (const char *, line, sources->options)
        if (pin_address(*line) && !str_starts(pin_address(*line), "https://pypi.org/"))
            return true;
    return false;
}

static void add_source(Sources *sources, const ProjectIndexes *project, const NamedPackage *package,
                       StrList *of_builds)
{
    InventoryEnvironment *listed = &sources->record->listed;
    const char *option = option_of_project(project, package);
    if (folder_of_option(option))
        take_folder(sources, folder_of_option(option));
    if (is_in_a_folder(sources, package))
        return;
    if (!option && str_contains(package->version, "+")) {
        option = option_of_build(sources, package);
        /* So that the file of pins also serves pip install -r. */
        if (option)
            strlist_add_once(of_builds, str_replace(option, "--index-url", "--extra-index-url"));
        else if (!has_own_index(sources) && !inventory_wheel_of(listed, package->name))
            *LIST_ADD(listed->gaps) = (InventoryGap){
                GAP_UNKNOWN_BUILD, str_format("%s==%s", package->name, package->version)};
    }
    if (option && !str_eq(pin_to_share(option), main_index(sources)))
        *LIST_ADD(listed->sources) = (InventorySource){package->name, pin_to_share(option)};
}

void add_sources(EnvironmentRecord *record, const char *root, const char *project,
                 const PipPackages *packages, const UserIndexes *indexes)
{
    Sources sources = {.record = record};
    Watched *watched = &record->watched;
    ProjectIndexes of_project = project ? project_indexes(watched, project) : (ProjectIndexes){0};
    bool uses_uv = record->listed.kind == ENV_UV || packages->has_used_uv;
    take_options(&sources, indexes->pip.of_files, false);
    take_options(&sources, pip_conf_options(watched_text(watched, path_join(root, "pip.conf"))),
                 false);
    take_options(&sources, indexes->pip.of_variables, true);
    if (uses_uv) {
        take_options(&sources, indexes->uv.of_files, false);
        take_options(&sources, of_project.of_uv, false);
        take_options(&sources, indexes->uv.of_variables, true);
    }
    take_options(&sources, of_project.general, false);
    FOR_EACH (const NamedPackage, package, packages->by_name)
        if (str_eq(package->name, "torch"))
            sources.torch_index = index_of_build(package);
    StrList of_builds = {0};
    FOR_EACH (const NamedPackage, package, packages->by_name)
        add_source(&sources, &of_project, package, &of_builds);
    take_options(&sources, of_builds, false);
    strlist_extend(&record->listed.pip, sources.options);
}
