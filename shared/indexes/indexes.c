/* The indexes of the system, the user and the shell. */
#include "shared/indexes/indexes.h"

#include "shared/indexes/toml_indexes.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "shared/recovery/addresses.h"
#include "shared/recovery/profile_values.h"
#include "shared/tools/tools.h"

#include <string.h>

static const char *file_address(const char *path)
{
    Buffer address = {0};
    bool has_drive = char_is_letter(*path);
    buffer_add_text(&address, has_drive ? str_format("file:///%.2s", path) : "file://");
    for (const char *c = has_drive ? path_with_slashes(path + 2) : path; *c; c++) {
        bool is_plain = char_is_letter(*c) || char_is_digit(*c) || strchr("/-._~+", *c);
        buffer_add_text(&address,
                        is_plain ? mem_copy(c, 1) : str_format("%%%02X", (unsigned char)*c));
    }
    return buffer_text(&address);
}

void add_option(StrList *lines, const char *option, const char *value, const char *base)
{
    if (str_empty(value))
        return;
    if (str_eq(option, "trusted-host")) {
        value = str_contains(value, "://") ? address_host(value) : value;
        if (!is_plain_word(value, "-._:"))
            return;
    } else if (!str_contains(value, "://") && !strpbrk(value, "@$")) {
        /* With a password or a variable in it, it is an address that will be withheld. */
        bool is_whole = path_is_absolute(value) || str_starts(value, "~/");
        if (!is_whole && !base)
            return;
        value = file_address(full_path_of_typed(is_whole ? value : path_join(base, value)));
    }
    strlist_add(lines, str_format("--%s %s", option, value));
}

static void add_options(StrList *lines, const char *option, const char *list)
{
    /* Only a password can hold a blank. */
    StrList values = str_contains(list, "@") && !str_eq(option, "trusted-host")
                         ? addresses_in(list)
                         : str_split(list, " \t\r\n");
    FOR_EACH (const char *, value, values)
        add_option(lines, option, *value, NULL);
}

static bool is_blank_or_comment(const char *line)
{
    return strchr("#;", line[strspn(line, " \t")]);
}

StrList pip_conf_options(const char *text)
{
    StrList global = {0};
    StrList of_command = {0};
    StrList *section = &global;
    StrList lines = str_lines(text ? str_replace(str_replace(text, "\r\n", "\n"), "\r", "\n") : "");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        const char *name = str_until(line, "=:");
        const char *key = str_lower(str_replace(str_trim(name), "_", "-"));
        key += strspn(key, "-");
        if (*key == '[')
            section = str_starts(key, "[global]") ? &global : &of_command;
        if (str_eq(name, line) ||
            !strlist_has(STRLIST("index-url", "extra-index-url", "find-links", "trusted-host"),
                         key))
            continue;
        /* A value goes on in the lines that are indented further. */
        StrList value = STRLIST(str_after(line, name) + 1);
        for (; i + 1 < lines.count; i++) {
            const char *next = lines.items[i + 1];
            if (is_blank_or_comment(next))
                continue;
            if (strspn(next, " \t") <= strspn(line, " \t"))
                break;
            strlist_add(&value, next);
        }
        add_options(section, key, str_join(value, " "));
    }
    strlist_extend(&global, of_command);
    return global;
}

/* The files of one name that variables add to the usual ones. */
static StrList named_files(StrList variables, const char *name, const char *own_variable)
{
    StrList folders = str_split(variable_in(variables, "XDG_CONFIG_DIRS"), ":");
    strlist_add(&folders, str_or(variable_in(variables, "XDG_CONFIG_HOME"), ""));
    StrList files = {0};
    FOR_EACH (const char *, folder, folders)
        if (**folder == '/')
            strlist_add(&files, path_join(*folder, name));
    const char *own = str_or(variable_in(variables, own_variable), "");
    if (path_is_absolute(own) || path_is_windows_absolute(own) || str_starts(own, "~/"))
        strlist_add(&files, full_path_of_typed(own));
    return files;
}

static StrList options_in_files(StrList files)
{
    StrList lines = {0};
    FOR_EACH (const char *, file, files) {
        /* A variable may name a pipe, which would never end. */
        const char *text = file_size(*file) > 0 ? file_text(*file) : NULL;
        if (text)
            strlist_extend(&lines, str_ends(*file, ".toml")
                                       ? uv_toml_options(text, path_parent(*file))
                                       : pip_conf_options(text));
    }
    return lines;
}

static ToolIndexes indexes_of_pip(StrList variables)
{
    ToolIndexes indexes = {
        options_in_files(usual_settings_of_pip()),
        options_in_files(named_files(variables, "pip/pip.conf", "PIP_CONFIG_FILE"))};
    static const char *const names[][2] = {{"PIP_INDEX_URL", "index-url"},
                                           {"PIP_EXTRA_INDEX_URL", "extra-index-url"},
                                           {"PIP_FIND_LINKS", "find-links"},
                                           {"PIP_TRUSTED_HOST", "trusted-host"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_options(&indexes.of_variables, names[i][1], variable_in(variables, names[i][0]));
    return indexes;
}

/* uv lets an index have a name, as in UV_INDEX="acme=https://...". */
static const char *without_names(const char *list)
{
    StrList words = str_split(list, " \t");
    FOR_EACH (const char *, word, words)
        if (is_plain_word(str_until(*word, "="), "-._") &&
            str_contains(str_behind(*word, "="), "/"))
            *word = str_behind(*word, "=");
    return str_join(words, " ");
}

static ToolIndexes indexes_of_uv(StrList variables)
{
    ToolIndexes indexes = {
        options_in_files(usual_settings_of_uv()),
        options_in_files(named_files(variables, "uv/uv.toml", "UV_CONFIG_FILE"))};
    static const char *const names[][2] = {{"UV_INDEX_URL", "index-url"},
                                           {"UV_DEFAULT_INDEX", "index-url"},
                                           {"UV_INDEX", "extra-index-url"},
                                           {"UV_EXTRA_INDEX_URL", "extra-index-url"},
                                           {"UV_INSECURE_HOST", "trusted-host"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_options(&indexes.of_variables, names[i][1],
                    without_names(variable_in(variables, names[i][0])));
    /* Only commas part these, so a folder's name may hold a space. */
    StrList links = str_split(variable_in(variables, "UV_FIND_LINKS"), ",");
    FOR_EACH (const char *, link, links)
        add_option(&indexes.of_variables, "find-links", str_trim(*link), NULL);
    return indexes;
}

UserIndexes user_indexes(StrList variables)
{
    return (UserIndexes){indexes_of_pip(variables), indexes_of_uv(variables)};
}
