#include "wsl/python/project_indexes.h"

#include "shared/base/requirement.h"
#include "shared/indexes/indexes.h"
#include "shared/indexes/toml_indexes.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "wsl/os/linux.h"

#include <string.h>

enum { LOCK_LIMIT = 64 << 20 };

static const json_t *item_with(const json_t *list, const char *key, const char *value)
{
    for (size_t i = 0; value && i < json_array_size(list); i++)
        if (str_eq(table_text(json_array_get(list, i), key), value))
            return json_array_get(list, i);
    return NULL;
}

static void add_for_package(ProjectIndexes *found, PackageIndex package, const char *option,
                            const char *address, const char *base)
{
    StrList lines = {0};
    add_option(&lines, option, address, base);
    if (lines.count == 0)
        return;
    package.package = package_name_normalised(package.package);
    package.option = lines.items[0];
    *LIST_ADD(found->of_packages) = package;
}

/* As in torch = {index = "pytorch"}. Which of several applies, only the lock file tells. */
static void add_uv_sources(ProjectIndexes *found, const json_t *uv, const char *base)
{
    const char *name = NULL;
    json_t *source = NULL;
    json_t *sources = json_object_get(uv, "sources");
    json_object_foreach(sources, name, source)
    {
        const json_t *only = json_array_size(source) == 1 ? json_array_get(source, 0) : source;
        const json_t *index =
            item_with(json_object_get(uv, "index"), "name", table_text(only, "index"));
        add_for_package(found, (PackageIndex){.package = name},
                        index_is_flat(index) ? "find-links" : "index-url", table_text(index, "url"),
                        base);
    }
}

static void add_poetry_sources(StrList *lines, const json_t *sources)
{
    bool has_main = false;
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const json_t *source = json_array_get(sources, i);
        const char *priority = str_or(table_text(source, "priority"), "primary");
        /* The first primary source takes the place of PyPI, which may itself be one, with no url.
         */
        bool is_main = !has_main && (str_eq(priority, "primary") || str_eq(priority, "default"));
        has_main |= is_main;
        if (!str_eq(priority, "explicit"))
            add_option(lines, is_main ? "index-url" : "extra-index-url", table_text(source, "url"),
                       NULL);
    }
}

static const char *quoted_after(const char *line, const char *start)
{
    const char *rest = str_after(line, start);
    return rest ? str_until(rest, "\"") : NULL;
}

/* uv and Poetry write these in one fixed form, and they run to megabytes, so they are read by the
 * line. `flat` are the lines of the indexes that are only pages of links. */
static void add_locked(ProjectIndexes *found, Watched *watched, const char *file, StrList flat)
{
    Bytes content;
    if (!watch(watched, file) || file_read(file, LOCK_LIMIT, &content).code)
        return;
    PackageIndex package = {0};
    bool is_of_index = false;
    for (const char *line = content.data; line; line = str_behind(line, "\n")) {
        if (str_starts(line, "[[package]]")) {
            package = (PackageIndex){0};
            is_of_index = false;
        }
        package.package = str_or(package.package, quoted_after(line, "name = \""));
        package.version = str_or(package.version, quoted_after(line, "version = \""));
        is_of_index |= str_starts(line, "type = \"legacy\"");
        const char *address =
            quoted_after(line, is_of_index ? "url = \"" : "source = { registry = \"");
        if (!address || !package.package || str_starts(address, "https://pypi.org/"))
            continue;
        bool is_page = !str_contains(address, "://") ||
                       strlist_has(flat, str_format("--find-links %s", address));
        add_for_package(found, package, is_page ? "find-links" : "index-url", address,
                        path_parent(file));
    }
}

/* Packages that were installed by hand came from elsewhere, so its index is only one more. */
static void add_of_requirements(StrList *lines, const char *text, const char *base)
{
    static const char *const options[][2] = {{"--index-url", "extra-index-url"},
                                             {"-i", "extra-index-url"},
                                             {"--extra-index-url", "extra-index-url"},
                                             {"--find-links", "find-links"},
                                             {"-f", "find-links"},
                                             {"--trusted-host", "trusted-host"}};
    StrList rows = str_lines(str_replace(str_replace(text, "\\\r\n", ""), "\\\n", ""));
    FOR_EACH (const char *, row, rows) {
        StrList words = str_split(*row, " \t\"'");
        for (size_t at = 0; at < words.count && *words.items[at] != '#'; at++) {
            const char *word = words.items[at];
            const char *next = at + 1 < words.count ? words.items[at + 1] : NULL;
            for (size_t i = 0; i < COUNT_OF(options); i++)
                if (str_eq(str_until(word, "="), options[i][0]))
                    add_option(lines, options[i][1], str_or(str_behind(word, "="), next), base);
        }
    }
}

/* uv takes the nearest uv.toml. None is looked for above the home. */
static StrList options_of_nearest_uv_toml(Watched *watched, const char *folder)
{
    for (; strlen(folder) > 1; folder = path_parent(folder)) {
        const char *text = watched_text(watched, path_join(folder, "uv.toml"));
        if (text)
            return uv_toml_options(text, folder);
        if (str_eq(folder, user_home()))
            break;
    }
    return (StrList){0};
}

static StrList flat_indexes(const ProjectIndexes *found, const json_t *uv)
{
    StrList lines = strlist_from(found->of_uv.items, found->of_uv.count);
    const json_t *indexes = json_object_get(uv, "index");
    for (size_t i = 0; i < json_array_size(indexes); i++)
        if (index_is_flat(json_array_get(indexes, i)))
            add_option(&lines, "find-links", table_text(json_array_get(indexes, i), "url"), NULL);
    return lines;
}

ProjectIndexes project_indexes(Watched *watched, const char *folder)
{
    const json_t *tool = json_object_get(
        settings_table(watched_text(watched, path_join(folder, "pyproject.toml"))), "tool");
    const json_t *uv = json_object_get(tool, "uv");
    const json_t *pixi = settings_table(watched_text(watched, path_join(folder, "pixi.toml")));
    ProjectIndexes found = {.of_uv = uv_table_options(uv, folder)};
    strlist_extend(&found.of_uv, options_of_nearest_uv_toml(watched, folder));
    add_poetry_sources(&found.general, json_object_get(json_object_get(tool, "poetry"), "source"));
    add_index_keys(&found.general,
                   json_object_get(pixi ? pixi : json_object_get(tool, "pixi"), "pypi-options"),
                   folder);
    add_of_requirements(&found.general,
                        str_or(watched_text(watched, path_join(folder, "requirements.txt")), ""),
                        folder);
    add_locked(&found, watched, path_join(folder, "uv.lock"), flat_indexes(&found, uv));
    add_locked(&found, watched, path_join(folder, "poetry.lock"), (StrList){0});
    add_uv_sources(&found, uv, folder);
    return found;
}
