#include "shared/indexes/uv_indexes.h"

#include "shared/base/unicode.h"
#include "shared/indexes/indexes.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/plan/package_commands.h"

static StrList values_of(const char *option, const ToolIndexes *indexes)
{
    StrList lines = strlist_from(indexes->of_files.items, indexes->of_files.count);
    strlist_extend(&lines, indexes->of_variables);
    StrList values = {0};
    FOR_EACH (const char *, line, lines)
        if (str_eq(str_until(*line, " "), option))
            strlist_add(&values, str_behind(*line, " "));
    return values;
}

static void add(StrList *set, const char *name, StrList values, const char *separator)
{
    if (values.count > 0)
        strlist_add(set, str_format("%s=%s", name, str_join(values, separator)));
}

StrList uv_variables_from_pip(StrList variables, bool has_own_index)
{
    UserIndexes indexes = user_indexes(variables);
    StrList set = {0};
    if (indexes.uv.of_files.count + indexes.uv.of_variables.count > 0)
        return set;
    add(&set, "UV_INSECURE_HOST", values_of("--trusted-host", &indexes.pip), " ");
    add(&set, "UV_FIND_LINKS", values_of("--find-links", &indexes.pip), ",");
    if (has_own_index)
        return set;
    StrList usual = values_of("--index-url", &indexes.pip);
    if (usual.count > 0)
        strlist_add(&set, str_format("UV_INDEX_URL=%s", usual.items[usual.count - 1]));
    add(&set, "UV_EXTRA_INDEX_URL", values_of("--extra-index-url", &indexes.pip), " ");
    return set;
}

static bool names_index(const char *file, int levels_left)
{
    Bytes content;
    if (levels_left == 0 || file_read(file, FILE_LIMIT, &content).code)
        return false;
    StrList lines = str_lines(unicode_decode_file(content));
    FOR_EACH (const char *, line, lines) {
        StrList words = str_split(*line, " \t=");
        if (words.count < 2)
            continue;
        const char *value = words.items[1];
        if (strlist_has(STRLIST("-i", "--index-url"), words.items[0]) ||
            (strlist_has(STRLIST("-r", "--requirement"), words.items[0]) &&
             names_index(path_is_absolute(value) ? value : path_join(path_parent(file), value),
                         levels_left - 1)))
            return true;
    }
    return false;
}

bool requirements_name_index(const char *file)
{
    enum { MOST_LEVELS = 3 };
    return names_index(file, MOST_LEVELS);
}

/* With pip a file's index wins over a variable, and with uv the variable. */
StrList uv_variables_for(StrList command)
{
    if (!command_is_uv_pip(command))
        return (StrList){0};
    bool has_own_index = strlist_has(command, "--index-url");
    for (size_t i = 1; i < command.count; i++)
        has_own_index |=
            str_eq(command.items[i - 1], "-r") && requirements_name_index(command.items[i]);
    return uv_variables_from_pip(os_variables(), has_own_index);
}
