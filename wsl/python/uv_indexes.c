#include "wsl/python/uv_indexes.h"

#include "wsl/python/indexes.h"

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
