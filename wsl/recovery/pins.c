/* What pip and its like have installed, with where it came from. */
#include "wsl/recovery/environment_record.h"

#include "shared/base/requirement.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/plan/package_commands.h"
#include "shared/recovery/addresses.h"
#include "shared/recovery/profile_values.h"
#include "wsl/os/linux.h"
#include "wsl/recovery/recovery.h"

#include <string.h>

enum { KEY_LENGTH = 8, MOST_UNFINISHED = 8 };

typedef struct {
    EnvironmentRecord *record;
    InventoryEnvironment *listed;
    PipPackages packages;
    StrList compiled; /* The folders in compiled_wheels(). */
    int unfinished;
} Reading;

static const char *key_of(const char *text)
{
    return str_format("%08x", bytes_hash(bytes_of(text)));
}

const char *percent_decoded(const char *text)
{
    Buffer result = {0};
    for (Bytes byte; *text; text++) {
        bool is_escape =
            *text == '%' && text[1] && bytes_from_hex(str_lower(mem_copy(text + 1, 2)), &byte);
        buffer_add_char(&result, (unsigned char)(is_escape ? *byte.data : *text));
        text += is_escape ? 2 : 0;
    }
    return buffer_text(&result);
}

static void add_wheel(InventoryEnvironment *listed, const char *key, const char *name,
                      const char *file, const char *record)
{
    *LIST_ADD(listed->wheels) = (InventoryWheel){str_format("%s/%s", key, name), file, record};
}

static void add_local_build(InventoryEnvironment *listed, const char *record, const char *path,
                            const char *origin)
{
    const char *folder = path_name(path_parent(path));
    bool was_restored =
        strlen(folder) == KEY_LENGTH && str_eq(path_name(path_parent(path_parent(path))), "saved");
    const char *stem =
        mem_copy(path_name(record), strlen(path_name(record)) - strlen(".dist-info"));
    const char *tag =
        str_or(str_until(str_behind(file_text(path_join(record, "WHEEL")), "Tag: "), "\r\n"),
               "py3-none-any");
    bool is_wheel = str_ends(path, ".whl");

    add_wheel(listed,
              was_restored ? folder
                           : key_of(str_format("%s%s", origin,
                                               str_or(file_text(path_join(record, "RECORD")), ""))),
              is_wheel ? path_name(path) : str_format("%s-%s.whl", stem, tag), path, record);
}

static const char *pip_cache(void)
{
    return path_join(user_home(), ".cache/pip/wheels");
}

/* pip keeps each wheel that it has compiled. Gives "name in lower case/path in the cache", sorted.
 */
static StrList cached_builds(void)
{
    static StrList files;
    static bool is_listed;
    if (!is_listed) {
        files = files_below(pip_cache());
        FOR_EACH (const char *, file, files)
            *file = str_format("%s/%s", str_lower(path_name(*file)), *file);
        strlist_sort(&files);
    }
    is_listed = true;
    return files;
}

static void add_cached_build(Reading *reading, const char *stem)
{
    InventoryEnvironment *listed = reading->listed;
    StrList files = cached_builds();
    const char *start = files.count > 0 ? str_lower(str_format("%s-", stem)) : "";
    for (size_t i = strlist_place(files, start);
         i < files.count && str_starts(files.items[i], start); i++) {
        const char *file = str_behind(files.items[i], "/");
        const char *name = path_name(file);
        if (str_ends(name, ".whl") &&
            (str_contains(name, str_format("-cp%s-", str_replace(listed->python, ".", ""))) ||
             str_contains(name, "-abi3-") || str_contains(name, "-none-linux"))) {
            watch(&reading->record->watched, path_join(pip_cache(), file));
            add_wheel(listed, key_of(file), name, path_join(pip_cache(), file), NULL);
            return;
        }
    }
}

bool add_wheel_in_folder(EnvironmentRecord *record, const NamedPackage *package, const char *folder,
                         StrList files)
{
    const char *tags =
        str_or(files.count > 0 ? file_text(path_join(package->record, "WHEEL")) : NULL, "");
    const char *python = str_until(str_behind(tags, "Tag: "), "-");
    FOR_EACH (const char *, file, files) {
        if (!str_ends(*file, ".whl") || !str_contains(*file, python) ||
            !str_eq(package_name_normalised(str_until(*file, "-")), package->name) ||
            !str_eq_nocase(str_until(str_behind(*file, "-"), "-"), package->version))
            continue;
        if (!inventory_wheel_of(&record->listed, package->name))
            add_local_build(&record->listed, package->record, path_join(folder, *file), "");
        return true;
    }
    return false;
}

static const char *compiled_wheels(void)
{
    return path_join(user_home(), COMPILED_WHEELS);
}

/* Of the wheels that `install` has compiled. There may be one for each of several settings: a save
 * takes it only if its files are the installed ones. */
static bool add_compiled_build(Reading *reading, const NamedPackage *package)
{
    FOR_EACH (const char *, name, reading->compiled) {
        const char *folder = path_join(compiled_wheels(), *name);
        if (str_starts(*name, package->name) &&
            add_wheel_in_folder(reading->record, package, folder, folder_names(folder)))
            return true;
    }
    return false;
}

/* Returns the first word of its INSTALLER, or "". */
static const char *installer_of(Reading *reading, const char *record)
{
    const char *text = file_text(path_join(record, "INSTALLER"));
    /* An installer that is still at work writes this file, and the origin, last. */
    if (!text && reading->unfinished++ < MOST_UNFINISHED)
        watch(&reading->record->watched, record);
    return str_until(text, "- \r\n");
}

static void add_gap(Reading *reading, GapKind kind, const char *name, const char *version)
{
    *LIST_ADD(reading->listed->gaps) =
        (InventoryGap){kind, str_empty(version) ? name : str_format("%s==%s", name, version)};
}

static void add_editable(Reading *reading, const char *name, const char *version,
                         const char *folder)
{
    const char *whole = str_or(os_real_path(folder), folder);
    if (profile_value_problem("folder", whole) || !is_plain_word(name, "-._")) {
        add_gap(reading, GAP_NO_SOURCE, name, version);
        return;
    }
    *LIST_ADD(reading->listed->editables) =
        (InventoryEditable){name, version, folder_for_any_user(whole)};
    add_checkout(reading->record, whole);
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* `origin` is a direct_url.json. */
static const char *address_of_origin(const json_t *origin)
{
    const char *address = text_at(origin, "url");
    const json_t *vcs = json_object_get(origin, "vcs_info");
    if (vcs)
        address = str_format("%s+%s@%s", str_or(text_at(vcs, "vcs"), "git"),
                             str_or(str_after(address, "git+"), address),
                             str_or(text_at(vcs, "commit_id"), "HEAD"));
    const char *folder = text_at(origin, "subdirectory");
    return str_empty(folder) ? address : str_format("%s#subdirectory=%s", address, folder);
}

static void add_package(Reading *reading, const char *entry)
{
    InventoryEnvironment *listed = reading->listed;
    const char *record = path_join(listed->site, entry);
    const char *stem = mem_copy(entry, strlen(entry) - strlen(".dist-info"));
    const char *name = package_name_normalised(str_until(stem, "-"));
    const char *version = str_behind(stem, "-");
    const char *installer = version ? installer_of(reading, record) : NULL;
    if (!version || (listed->kind == ENV_CONDA && (!*installer || str_eq(installer, "conda"))))
        return;
    reading->packages.has_used_uv |= str_eq(installer, "uv");
    reading->packages.has_used_poetry |= str_eq_nocase(installer, "Poetry");
    const char *text = file_text(path_join(record, "direct_url.json"));
    json_t *origin = NULL;
    const char *url =
        text && !json_parse_object(bytes_of(text), &origin) ? text_at(origin, "url") : NULL;
    const char *path = json_object_get(origin, "vcs_info") ? NULL : str_after(url, "file://");
    /* Some of conda's packages keep what pip noted while they were built. */
    if (path && !file_exists(percent_decoded(path)) &&
        strlist_find_start(listed->conda, str_format("%s=%s=", name, version)))
        return;
    if (path && json_is_true(json_object_get(json_object_get(origin, "dir_info"), "editable"))) {
        const char *inner = text_at(origin, "subdirectory");
        path = percent_decoded(path);
        add_editable(reading, name, version, str_empty(inner) ? path : path_join(path, inner));
        return;
    }
    const char *pin = url && !path
                          ? pin_to_share(str_format("%s @ %s", name, address_of_origin(origin)))
                          : str_format("%s==%s", name, version);
    if (!str_eq(pin_from_line(pin), pin)) {
        add_gap(reading, GAP_UNFIT, name, version);
        return;
    }
    strlist_add(&listed->pip, pin);
    if (path)
        add_local_build(listed, record, percent_decoded(path), text);
    else if (url || !add_compiled_build(reading, &(NamedPackage){name, version, record}))
        add_cached_build(reading, stem);
    if (!url)
        *LIST_ADD(reading->packages.by_name) = (NamedPackage){name, version, record};
}

static const char *version_in_tree(const char *folder, const char *name)
{
    const char *text = file_start(
        str_format("%s/%s.egg-info/PKG-INFO", folder, str_replace(name, "-", "_")), 1000);
    return str_until(str_behind(text, "\nVersion: "), "\r\n");
}

/* setup.py develop leaves the folder of its sources, and the way from there to setup.py. */
static void add_egg_link(Reading *reading, const char *entry)
{
    const char *name = mem_copy(entry, strlen(entry) - strlen(".egg-link"));
    StrList lines = str_lines(file_text(path_join(reading->listed->site, entry)));
    if (lines.count == 0 || *lines.items[0] != '/') {
        add_gap(reading, GAP_NO_SOURCE, package_name_normalised(name), NULL);
        return;
    }
    add_editable(
        reading, package_name_normalised(name), version_in_tree(lines.items[0], name),
        full_path_of_typed(path_join(lines.items[0], lines.count > 1 ? lines.items[1] : ".")));
}

/* pip leaves a list of files in an egg's record, but so do some of conda's packages, which pip has
 * built. Then conda's own records tell. */
static bool is_egg_of_conda(const char *site, const char *entry)
{
    if (str_ends(entry, ".egg-info") &&
        !file_exists(str_format("%s/%s/installed-files.txt", site, entry)))
        return true;
    const char *meta = path_join(path_parent(path_parent(path_parent(site))), "conda-meta");
    StrList records = folder_names(meta);
    bool is_listed = false;
    for (size_t i = 0; i < records.count && !is_listed; i++) {
        Bytes content = os_map_file(path_join(meta, records.items[i]));
        is_listed = bytes_find(content, 0, str_format("site-packages/%s", entry)) < content.size;
        os_unmap_file(content);
    }
    return is_listed;
}

/* setup.py install leaves no word of its source. A package of that name on PyPI may be a
 * stranger's, so it gets no pin. */
static void add_egg(Reading *reading, const char *entry, StrList entries)
{
    const InventoryEnvironment *listed = reading->listed;
    const char *stem = str_between(entry, strrchr(entry, '.'));
    const char *name = package_name_normalised(str_until(stem, "-"));
    const char *version = str_until(str_behind(stem, "-"), "-");
    if (!(listed->kind == ENV_CONDA && is_egg_of_conda(listed->site, entry)) &&
        !strlist_has(STRLIST("pip", "setuptools", "wheel"), name) &&
        !strlist_find_start(entries, str_format("%s-%s.dist-info", str_until(stem, "-"), version)))
        add_gap(reading, GAP_NO_SOURCE, name, version);
}

PipPackages add_pip_pins(EnvironmentRecord *record, StrList entries)
{
    Reading reading = {.record = record,
                       .listed = &record->listed,
                       .compiled = os_subfolder_names(compiled_wheels())};
    watch(&record->watched, pip_cache());
    FOR_EACH (const char *, entry, entries) {
        /* pip sets a package aside under such a name. */
        if (**entry == '~')
            continue;
        if (str_ends(*entry, ".dist-info"))
            add_package(&reading, *entry);
        else if (str_ends(*entry, ".egg-link"))
            add_egg_link(&reading, *entry);
        else if (str_ends(*entry, ".egg-info") || str_ends(*entry, ".egg"))
            add_egg(&reading, *entry, entries);
    }
    return reading.packages;
}
