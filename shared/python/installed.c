#include "shared/python/installed.h"

#include "shared/base/json.h"
#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/python/layout.h"

#include <string.h>

enum { RECORD_LIMIT = 64 << 20 };

static const char *record_text(const char *root, const char *record)
{
    const char *path = path_join(root, record);
    Bytes content;
    OsResult result = file_read(path, RECORD_LIMIT, &content);
    if (result.code && result.code != OS_NOT_FOUND)
        read_error_note(LOOK_AT_CONTENT, path, (OsResult){OS_FAILED, result.text});
    return result.code ? NULL : content.data;
}

/* Returns the path without its ".." parts, or NULL if it leaves the root. */
static const char *inside(const char *path)
{
    if (*path == '/' || path_is_windows_absolute(path))
        return NULL;
    path = path_with_slashes(path);
    if (!str_contains(path, "./") && !str_ends(path, "."))
        return path;
    StrList parts = str_split(path, "/");
    size_t kept = 0;
    FOR_EACH (const char *, part, parts) {
        if (str_eq(*part, "..") && kept == 0)
            return NULL;
        if (str_eq(*part, ".."))
            kept--;
        else if (!str_eq(*part, "."))
            parts.items[kept++] = *part;
    }
    return str_join((StrList){parts.items, kept}, "/");
}

static InstalledPackage *add_record(Installed *installed, const char *name, const char *version,
                                    const char *record)
{
    name = package_name_normalised(name);
    if (index_find(&installed->by_name, name) == INDEX_NONE) {
        index_put(&installed->by_name, name, installed->packages.count);
        *LIST_ADD(installed->packages) = (InstalledPackage){.name = name, .version = version};
    }
    InstalledPackage *package = &installed->packages.items[index_find(&installed->by_name, name)];
    strlist_add(&package->records, record);
    return package;
}

static void add_file(Installed *installed, InstalledPackage *package, const char *path)
{
    size_t position = (size_t)(package - installed->packages.items);
    path = inside(path);
    if (str_empty(path) || index_find(&installed->by_file, path) == position)
        return;
    index_put(&installed->by_file, path, position);
    strlist_add(&package->files, path);
}

static void add_folder(Installed *installed, InstalledPackage *package, const char *folder)
{
    StrList files = files_below(path_join(installed->root, folder));
    FOR_EACH (const char *, file, files)
        add_file(installed, package, path_join(folder, *file));
}

/* A row of RECORD is the path, a digest and a size. A path with a comma is in quotes. */
static const char *path_in_row(const char *row)
{
    if (*row != '"')
        return str_until(row, ",");
    const char *end = row + 1;
    while (*end && (*end != '"' || end[1] == '"'))
        end += *end == '"' ? 2 : 1;
    return str_replace(str_between(row + 1, end), "\"\"", "\"");
}

static void add_pip_package(Installed *installed, const char *site, const char *entry)
{
    const char *stem = str_between(entry, strrchr(entry, '.'));
    const char *name = str_until(stem, "-");
    const char *info = path_join(site, entry);
    const char *metadata = path_join(info, str_ends(entry, ".egg-info") ? "PKG-INFO" : "METADATA");
    InstalledPackage *package =
        add_record(installed, name, str_until(str_behind(stem, "-"), "-"), metadata);
    add_folder(installed, package, info);
    StrList rows = str_lines(record_text(installed->root, path_join(info, "RECORD")));
    FOR_EACH (const char *, row, rows)
        if (**row && **row != '/')
            add_file(installed, package, path_join(site, path_in_row(*row)));
    /* setup.py leaves no RECORD, and neither does an installer that was stopped. */
    if (rows.count == 0)
        add_folder(installed, package, path_join(site, name));
}

/* Reads one list of a record of conda's. The rest of the record can take many megabytes. */
static StrList conda_list(const char *root, const char *record, const char *member)
{
    const char *text = str_behind(record_text(root, record), str_format("\"%s\":", member));
    const json_t *array = text ? json_loads(text, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    StrList items = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            strlist_add(&items, json_string_value(json_array_get(array, i)));
    return items;
}

/* Its record is NAME-VERSION-BUILD.json, where only the name can hold a dash. */
static void add_conda_package(Installed *installed, const char *entry)
{
    StrList parts = str_split(entry, "-");
    if (parts.count < 3)
        return;
    const char *record = path_join("conda-meta", entry);
    InstalledPackage *package =
        add_record(installed, str_join((StrList){parts.items, parts.count - 2}, "-"),
                   parts.items[parts.count - 2], record);
    package->from_conda = true;
    StrList files = conda_list(installed->root, record, "files");
    strlist_add(&files, record);
    FOR_EACH (const char *, file, files)
        add_file(installed, package, *file);
}

Installed installed_read(const char *root)
{
    Installed installed = {.root = root};
    StrList names = folder_names(path_join(root, "conda-meta"));
    FOR_EACH (const char *, entry, names)
        if (str_ends(*entry, ".json"))
            add_conda_package(&installed, *entry);
    installed.sites = relative_sites(root);
    FOR_EACH (const char *, site, installed.sites) {
        names = os_subfolder_names(path_join(root, *site));
        FOR_EACH (const char *, entry, names)
            if (**entry != '~' && (str_ends(*entry, ".dist-info") || str_ends(*entry, ".egg-info")))
                add_pip_package(&installed, *site, *entry);
    }
    return installed;
}

static const InstalledPackage *package_at(const Installed *installed, size_t position)
{
    return position == INDEX_NONE ? NULL : &installed->packages.items[position];
}

const InstalledPackage *installed_named(const Installed *installed, const char *name)
{
    return package_at(installed, index_find(&installed->by_name, name));
}

const InstalledPackage *installed_owner(const Installed *installed, const char *path)
{
    return package_at(installed, index_find(&installed->by_file, path));
}

const char *installed_site_entry(const Installed *installed, const char *path)
{
    FOR_EACH (const char *, site, installed->sites) {
        const char *below = str_after(str_after(path, *site), "/");
        if (below)
            return path_join(*site, str_until(below, "/"));
    }
    return NULL;
}

Requirements installed_requirements(const Installed *installed, const InstalledPackage *package)
{
    Requirements all = {0};
    FOR_EACH (const char *, record, package->records) {
        bool is_of_conda = str_ends(*record, ".json");
        StrList lines = is_of_conda ? conda_list(installed->root, *record, "depends")
                                    : str_lines(record_text(installed->root, *record));
        FOR_EACH (const char *, line, lines) {
            const char *text = is_of_conda ? *line : str_after(*line, "Requires-Dist:");
            if (text)
                *LIST_ADD(all) = requirement_parse(text);
        }
    }
    return all;
}
