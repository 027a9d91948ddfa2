/* The records are mapped and only searched, since together they can have many megabytes. */
#include "shared/scan/records.h"

#include "shared/base/json.h"
#include "shared/base/requirement.h"
#include "shared/os/files.h"
#include "shared/os/read_errors.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 5000, MOST_REQUIREMENTS = 1000, MOST_FOLDERS = 500, DEEPEST_FOLDER = 5 };

static const char *line_end(const char *at, const char *end)
{
    const char *found = memchr(at, '\n', (size_t)(end - at));
    return found ? found : end;
}

static bool holds(const char *start, const char *end, const char *text)
{
    Bytes part = {start, (size_t)(end - start)};
    return bytes_find(part, 0, text) < part.size;
}

static bool may_name_library(const char *start, const char *end)
{
    for (const char *const *sign = library_signs; *sign; sign++)
        if (holds(start, end, *sign))
            return true;
    return false;
}

/* A row is the path, a digest and a size. A path with a comma is in quotes. */
static void add_recorded_files(Bytes record, StrList *files)
{
    const char *end = record.data + record.size;
    for (const char *row = record.data; row < end && files->count < MOST_FILES;) {
        const char *next = line_end(row, end);
        bool is_quoted = *row == '"';
        const char *start = row + is_quoted;
        const char *stop = memchr(start, is_quoted ? '"' : ',', (size_t)(next - start));
        if (stop && may_name_library(start, stop)) {
            const char *path = path_with_slashes(str_between(start, stop));
            if (is_library_name(path))
                strlist_add(files, path);
        }
        row = next < end ? next + 1 : end;
    }
}

/* The headers end at the first empty line. */
static StrList requirements_in(const char *metadata)
{
    static const char label[] = "Requires-Dist:";
    Bytes text = os_map_file(metadata);
    StrList lines = {0};
    for (size_t at = 0; at < text.size && text.data[at] != '\n' && text.data[at] != '\r';) {
        const char *line = text.data + at;
        size_t size = (size_t)(line_end(line, text.data + text.size) - line);
        if (size > strlen(label) && memcmp(line, label, strlen(label)) == 0 &&
            !holds(line, line + size, "extra ==") && !holds(line, line + size, "extra==") &&
            lines.count < MOST_REQUIREMENTS)
            strlist_add(&lines, str_trim(str_between(line + strlen(label), line + size)));
        at += size + 1;
    }
    os_unmap_file(text);
    return lines;
}

/* For a package that has no list of its files. A source tree can also hold builds and venvs. */
static void add_files_in(const Distribution *package, const char *folder, int depth,
                         int *folders_left, StrList *files)
{
    const char *path = distribution_file(package, folder);
    StrList names = folder_names(path);
    if (strlist_has(names, "pyvenv.cfg") || strlist_has(names, "conda-meta"))
        return;
    FOR_EACH (const char *, name, names)
        if (is_library_name(*name) && files->count < MOST_FILES)
            strlist_add(files, path_join(folder, *name));
    names = depth < DEEPEST_FOLDER && names.count > 0 ? os_subfolder_names(path) : (StrList){0};
    FOR_EACH (const char *, name, names) {
        bool is_of_no_use = strchr(*name, '.') || str_eq(*name, "__pycache__") ||
                            str_eq(*name, "build") || str_eq(*name, "third_party");
        if ((!is_of_no_use || str_ends(*name, ".libs")) && --*folders_left > 0)
            add_files_in(package, path_join(folder, *name), depth + 1, folders_left, files);
    }
}

/* The source tree of an editable installation, or NULL. */
static const char *editable_folder(const char *info)
{
    const char *text = file_text(path_join(info, "direct_url.json"));
    const json_t *origin = text ? json_loads(text, 0, NULL) : NULL;
    const char *url = json_string_value(json_object_get(origin, "url"));
    if (!json_is_true(json_object_get(json_object_get(origin, "dir_info"), "editable")) ||
        !str_starts(url, "file:///"))
        return NULL;
    Buffer path = {0};
    for (const char *at = str_after(url, "file://"); *at; at++) {
        Bytes byte;
        bool is_escape =
            *at == '%' && at[1] && at[2] && bytes_from_hex(str_lower(mem_copy(at + 1, 2)), &byte);
        buffer_add_char(&path, (unsigned char)(is_escape ? *byte.data : *at));
        at += is_escape ? 2 : 0;
    }
    /* On Windows it is file:///C:/... */
    const char *folder = buffer_text(&path);
    return path_is_absolute(folder) ? folder : os_absolute_path(folder + 1);
}

static StrList unrecorded_folders(const char *entry, const char *info)
{
    if (str_ends(entry, ".egg"))
        return STRLIST(entry);
    StrList folders = str_split(file_text(path_join(info, "top_level.txt")), "\r\n");
    return folders.count > 0 ? folders : STRLIST(str_until(entry, "-"));
}

static StrList native_files(const Distribution *package, const char *entry, const char *info)
{
    StrList files = {0};
    StrList folders = {0};
    Bytes record = os_map_file(path_join(info, "RECORD"));
    if (record.size > 0)
        add_recorded_files(record, &files);
    else
        folders = unrecorded_folders(entry, info);
    os_unmap_file(record);
    const char *source = files.count == 0 ? editable_folder(info) : NULL;
    if (source)
        folders = STRLIST(source);
    int folders_left = MOST_FOLDERS;
    FOR_EACH (const char *, folder, folders)
        if (--folders_left > 0)
            add_files_in(package, *folder, 0, &folders_left, &files);
    return files;
}

/* NVIDIA's wheels of libraries are judged with the packages that load them. */
static bool has_gpu_code(const Distribution *package, bool *had_error)
{
    bool counts = !str_starts(package->name, "nvidia-");
    FOR_EACH (const char *, file, package->files)
        counts |= python_tag_of(*file) || str_ends(*file, ".abi3.so");
    for (size_t i = 0; counts && i < package->files.count; i++) {
        BinaryFile head = binary_file_read(distribution_file(package, package->files.items[i]));
        *had_error |= head.had_error;
        if (binary_has_gpu_code(&head))
            return true;
    }
    return false;
}

static void read_content(FileCache *cache, const char *entry, Distribution *package)
{
    const char *info = path_join(package->site, entry);
    const char *record = path_join(info, "RECORD");
    const char *identity = file_identity(cache, record);
    const char *key =
        str_format("pip %s", identity ? identity : str_or(file_identity(cache, info), entry));
    StrList values;
    if (file_cache_get(cache, key, &values)) {
        package->from_conda = *values_take(&values);
        package->has_gpu_code = *values_take(&values);
        package->files = values_take_list(&values);
        package->requirements = values;
        return;
    }
    size_t errors = read_error_count();
    bool had_error = false;
    package->from_conda = str_starts(file_text(path_join(info, "INSTALLER")), "conda");
    package->files = native_files(package, entry, info);
    package->has_gpu_code = has_gpu_code(package, &had_error);
    package->requirements =
        requirements_in(path_join(info, str_ends(entry, ".dist-info") ? "METADATA" : "PKG-INFO"));
    values = STRLIST(package->from_conda ? "conda" : "", package->has_gpu_code ? "gpu" : "");
    values_add_list(&values, package->files);
    strlist_extend(&values, package->requirements);
    if (!had_error && read_error_count() == errors)
        file_cache_put(cache, key, values, record);
}

void pip_record_read(FileCache *cache, const char *site, const char *entry, Distributions *all)
{
    /* pip renames what it is about to remove, as "torch" to "~orch". */
    bool is_record =
        str_ends(entry, ".dist-info") || str_ends(entry, ".egg-info") || str_ends(entry, ".egg");
    const char *stem = is_record && *entry != '~' ? str_between(entry, strrchr(entry, '.')) : NULL;
    const char *version = str_behind(stem, "-");
    if (!version)
        return;
    Distribution package = {.name = package_name_normalised(str_until(stem, "-")),
                            .version = str_until(version, "-"),
                            .site = site};
    read_content(cache, entry, &package);
    *LIST_ADD(*all) = package;
}
