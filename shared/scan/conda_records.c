/* conda splits a program: one package has its modules, and another its libraries in lib/. */
#include "shared/scan/records.h"

#include "shared/base/index.h"
#include "shared/base/requirement.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/python/environment.h"

#include <string.h>

enum { MOST_ITEMS = 5000, DEEPEST_NEED = 8 };

typedef struct {
    const char *name, *version;
    StrList pip_names; /* Those of the records that it has put into the site. */
    StrList files;     /* Below the root. */
    StrList depends;
} CondaPackage;

typedef struct {
    FileCache *cache;
    const char *root;
    Index reaches_gpu; /* By the name of a library in lib/: 1 or 0. */
    LIST(CondaPackage) with_gpu_code;
} Survey;

/* Calls `keeps` on each text of one of the record's lists, and gives those that it keeps. */
static StrList list_in(Bytes record, const char *member, bool (*keeps)(const char *item))
{
    const char *label = str_format("\"%s\":", member);
    size_t start = bytes_find(record, 0, label);
    StrList items = {0};
    if (start == record.size)
        return items;
    const char *at = record.data + start;
    Buffer item = {0};
    const char *end = record.data + record.size;
    for (at += strlen(label); at < end && *at != ']' && items.count < MOST_ITEMS; at++) {
        if (*at != '"')
            continue;
        const char *stop = memchr(at + 1, '"', (size_t)(end - at - 1));
        if (!stop)
            break;
        buffer_cut(&item, 0);
        buffer_add(&item, at + 1, (size_t)(stop - at - 1));
        /* On Windows, conda can write its paths with backslashes, which JSON doubles. */
        const char *text = buffer_text(&item);
        if (strchr(text, '\\'))
            text = str_replace(text, "\\\\", "/");
        if (!keeps || keeps(text))
            strlist_add(&items, mem_copy(text, strlen(text)));
        at = stop;
    }
    return items;
}

static bool is_directly_in(const char *path, const char *folder)
{
    const char *name = str_after(str_after(path, folder), "/");
    return name && !strchr(name, '/');
}

static bool is_pip_record(const char *path)
{
    return (str_ends(path, ".dist-info/METADATA") || str_ends(path, ".egg-info/PKG-INFO")) &&
           !str_contains(path, "/_vendor/");
}

/* Other folders below lib/ hold plug-ins. */
static bool is_of_use(const char *path)
{
    if ((is_directly_in(path, python_layout.conda_programs) && is_program_name(path)) ||
        is_pip_record(path))
        return true;
    return is_library_name(path) && (is_directly_in(path, python_layout.conda_libraries) ||
                                     str_contains(path, "/site-packages/"));
}

static bool reaches_gpu(Survey *survey, const char *path, int depth)
{
    BinaryFile head = binary_file_read(path);
    if (binary_has_gpu_code(&head))
        return true;
    FOR_EACH (const char *, name, head.needed) {
        if (is_torch_library(*name) || depth == DEEPEST_NEED)
            continue;
        if (index_find(&survey->reaches_gpu, *name) == INDEX_NONE) {
            /* The first answer ends a circle. */
            index_put(&survey->reaches_gpu, *name, false);
            bool reaches = reaches_gpu(
                survey, path_join(survey->root, path_join(python_layout.conda_libraries, *name)),
                depth + 1);
            index_put(&survey->reaches_gpu, *name, reaches);
        }
        if (index_find(&survey->reaches_gpu, *name))
            return true;
    }
    return false;
}

/* Gives none for a package without GPU code. */
static StrList values_of_record(Survey *survey, const char *path)
{
    Bytes record = os_map_file(path);
    StrList listed = list_in(record, "files", is_of_use);
    StrList files = {0}, pip_names = {0}, values = {0};
    bool has_gpu_code = false;
    FOR_EACH (const char *, file, listed) {
        if (is_pip_record(*file)) {
            strlist_add(&pip_names,
                        package_name_normalised(str_until(path_name(path_parent(*file)), "-")));
            continue;
        }
        strlist_add(&files, *file);
        has_gpu_code = has_gpu_code || reaches_gpu(survey, path_join(survey->root, *file), 0);
    }
    if (has_gpu_code) {
        values_add_list(&values, pip_names);
        values_add_list(&values, files);
        StrList depends = list_in(record, "depends", NULL);
        FOR_EACH (const char *, depend, depends)
            strlist_add(&values, requirement_parse(*depend).name);
    }
    os_unmap_file(record);
    return values;
}

/* Those are judged with the packages that load them. */
static bool is_nvidias(const char *name)
{
    static const char *const prefixes[] = {"cuda-",    "cudatoolkit", "cudnn",  "cusparselt",
                                           "cutensor", "gds-tools",   "libcu",  "libnpp",
                                           "libnv",    "nccl",        "nsight", "nvidia-"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (str_starts(name, prefixes[i]))
            return true;
    return false;
}

/* Its name is NAME-VERSION-BUILD.json, where only NAME can hold a dash. */
static void survey_record(Survey *survey, const char *entry)
{
    StrList parts = str_split(entry, "-");
    if (!str_ends(entry, ".json") || parts.count < 3 || is_nvidias(entry))
        return;
    const char *path = str_format("%s/conda-meta/%s", survey->root, entry);
    const char *key = str_format("conda %s", str_or(file_identity(survey->cache, path), entry));
    StrList values;
    if (!file_cache_get(survey->cache, key, &values)) {
        size_t errors = read_error_count();
        values = values_of_record(survey, path);
        if (read_error_count() == errors)
            file_cache_put(survey->cache, key, values, path);
    }
    if (values.count == 0)
        return;
    CondaPackage *package = LIST_ADD(survey->with_gpu_code);
    package->name = str_join((StrList){parts.items, parts.count - 2}, "-");
    package->version = parts.items[parts.count - 2];
    package->pip_names = values_take_list(&values);
    package->files = values_take_list(&values);
    package->depends = values;
}

static void add_files(const Survey *survey, const CondaPackage *from, Distribution *to)
{
    StrList files = strlist_from(to->files.items, to->files.count);
    FOR_EACH (const char *, file, from->files) {
        const char *below_site = str_behind(*file, "/site-packages/");
        bool is_in_site = below_site && !str_eq(to->site, survey->root);
        strlist_add_once(&files, is_in_site ? below_site : path_join(survey->root, *file));
    }
    to->files = files;
    to->has_gpu_code = true;
}

static bool is_same_package(const CondaPackage *package, const Distribution *distribution)
{
    const GpuPackage *descriptor = descriptor_named(distribution->name);
    return strlist_has(package->pip_names, distribution->name) ||
           str_eq(package->name,
                  str_or(descriptor ? descriptor->conda_name : NULL, distribution->name));
}

static bool is_part_of_another(const Survey *survey, const CondaPackage *package)
{
    FOR_EACH (const CondaPackage, other, survey->with_gpu_code)
        if (strlist_has(other->depends, package_name_normalised(package->name)))
            return true;
    return false;
}

void conda_records_read(FileCache *cache, const char *root, Distributions *all)
{
    Survey survey = {.cache = cache, .root = root};
    StrList entries = folder_names(path_join(root, "conda-meta"));
    FOR_EACH (const char *, entry, entries)
        survey_record(&survey, *entry);
    FOR_EACH (const CondaPackage, package, survey.with_gpu_code) {
        /* Where pip has replaced or removed it, conda's record stays behind. */
        bool is_known_to_pip = package->pip_names.count > 0;
        FOR_EACH (Distribution, distribution, *all) {
            if (!is_same_package(package, distribution) || str_eq(distribution->site, root))
                continue;
            is_known_to_pip = true;
            if (distribution->from_conda)
                add_files(&survey, package, distribution);
        }
        if (is_known_to_pip || is_part_of_another(&survey, package))
            continue;
        Distribution *own = LIST_ADD(*all);
        *own = (Distribution){
            .name = package->name, .version = package->version, .site = root, .from_conda = true};
        add_files(&survey, package, own);
    }
}
