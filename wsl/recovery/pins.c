/* An environment's packages, with where they came from. */
#include "wsl/recovery/recovery.h"

#include "shared/base/requirement.h"
#include "shared/os/files.h"
#include "shared/plan/package_commands.h"
#include "shared/recovery/addresses.h"
#include "wsl/os/home.h"
#include "wsl/os/linux.h"

#include <string.h>

enum { KEY_LENGTH = 8 };

static const char *key_of(const char *text)
{
    return str_format("%08x", bytes_hash(bytes_of(text)));
}

static const char *percent_decoded(const char *text)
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

static void add_cached_build(InventoryEnvironment *listed, const char *stem)
{
    StrList files = cached_builds();
    const char *start = files.count > 0 ? str_lower(str_format("%s-", stem)) : "";
    for (size_t i = strlist_place(files, start);
         i < files.count && str_starts(files.items[i], start); i++) {
        const char *file = str_behind(files.items[i], "/");
        const char *name = path_name(file);
        if (str_ends(name, ".whl") &&
            (str_contains(name, str_format("-cp%s-", str_replace(listed->python, ".", ""))) ||
             str_contains(name, "-abi3-") || str_contains(name, "-none-linux"))) {
            add_wheel(listed, key_of(file), name, path_join(pip_cache(), file), NULL);
            return;
        }
    }
}

/* Its size alone tells that INSTALLER says conda, as it does for nearly all. */
static bool is_from_pip(const char *record)
{
    const char *file = path_join(record, "INSTALLER");
    return file_size(file) < (long long)strlen("conda") &&
           strlist_has(STRLIST("pip", "uv"), str_trim(str_or(file_text(file), "")));
}

static void add_package(InventoryEnvironment *listed, const char *site, const char *entry)
{
    const char *record = path_join(site, entry);
    if (listed->kind == ENV_CONDA && !is_from_pip(record))
        return;
    const char *stem = mem_copy(entry, strlen(entry) - strlen(".dist-info"));
    const char *name = package_name_normalised(str_until(stem, "-"));
    const char *version = str_behind(stem, "-");
    if (!version || *entry == '~')
        return;
    const char *origin = file_text(path_join(record, "direct_url.json"));
    json_t *json = NULL;
    const char *url = origin && !json_parse_object(bytes_of(origin), &json)
                          ? json_string_value(json_object_get(json, "url"))
                          : NULL;
    const json_t *vcs = json_object_get(json, "vcs_info");
    const char *pin = str_format("%s==%s", name, version);
    if (json_is_true(json_object_get(json_object_get(json, "dir_info"), "editable")))
        pin = str_format("# %s is installed from its source tree, which is not on record.", name);
    else if (str_starts(url, "file://"))
        add_local_build(listed, record, percent_decoded(str_after(url, "file://")), origin);
    else if (url && vcs)
        pin = str_format("%s @ %s+%s@%s", name,
                         str_or(json_string_value(json_object_get(vcs, "vcs")), "git"), url,
                         str_or(json_string_value(json_object_get(vcs, "commit_id")), "HEAD"));
    else if (url)
        pin = str_format("%s @ %s", name, url);
    if (!str_starts(url, "file://"))
        add_cached_build(listed, stem);
    const char *build = url ? NULL : str_behind(version, "+");
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        if (descriptor->index && str_starts(name, descriptor->name) &&
            (str_starts(build, "cu") || str_eq(build, "cpu")))
            strlist_add_once(&listed->pip,
                             str_format("--extra-index-url %s%s", descriptor->index, build));
    strlist_add(&listed->pip, pin_to_share(pin));
}

static void add_indexes(InventoryEnvironment *listed, const char *root)
{
    StrList files = pip_config_files_of_user();
    strlist_add(&files, path_join(root, "pip.conf"));
    FOR_EACH (const char *, file, files) {
        StrList pins = pip_config_indexes(*file);
        FOR_EACH (const char *, pin, pins)
            strlist_add_once(&listed->pip, pin_to_share(*pin));
    }
}

/* Turns NAME-VERSION-BUILD.json into NAME=VERSION=BUILD. Only the name can hold a dash. */
static const char *conda_pin(const char *file)
{
    char *pin = str_ends(file, ".json") ? mem_copy(file, strlen(file) - strlen(".json")) : NULL;
    for (int dashes = 0; pin && dashes < 2; dashes++) {
        char *dash = strrchr(pin, '-');
        if (!dash)
            return NULL;
        *dash = '=';
    }
    return pin;
}

/* Its history has lines such as +conda-forge/linux-64::NAME-VERSION-BUILD. */
static void add_conda_pins(InventoryEnvironment *listed, const char *meta)
{
    StrList names = folder_names(meta);
    FOR_EACH (const char *, file, names) {
        const char *pin = conda_pin(*file);
        if (pin)
            strlist_add(&listed->conda, pin);
    }
    StrList channels = {0};
    StrList lines = str_lines(file_text(path_join(meta, "history")));
    FOR_EACH (const char *, each, lines) {
        const char *line = str_after(*each, "+");
        const char *package = str_behind(line, "::");
        if (!package || str_contains(line, "conda-forge/linux-64::") ||
            str_contains(line, "conda-forge/noarch::") ||
            !strlist_find_start(names, str_format("%s.json", package)))
            continue;
        const char *channel = str_replace(
            str_replace(str_between(line, package - 2), "/linux-64", ""), "/noarch", "");
        channel = address_to_share(channel);
        if (!address_is_withheld(channel))
            channel = str_or(str_behind(channel, "conda.anaconda.org/"), channel);
        if (!str_ends(channel, "conda-forge"))
            strlist_add_once(&channels, str_format("--channel %s", channel));
    }
    strlist_extend(&listed->conda, channels);
}

InventoryEnvironment environment_inventory(const Environment *environment, const char *site)
{
    InventoryEnvironment listed = {.folder = folder_for_any_user(environment->root),
                                   .kind = environment->kind,
                                   .python = environment->python_version};
    StrList entries = folder_names(site);
    FOR_EACH (const char *, entry, entries)
        if (str_ends(*entry, ".dist-info"))
            add_package(&listed, site, *entry);
    if (listed.pip.count > 0)
        add_indexes(&listed, environment->root);
    if (environment->kind == ENV_CONDA)
        add_conda_pins(&listed, path_join(environment->root, "conda-meta"));
    return listed;
}
