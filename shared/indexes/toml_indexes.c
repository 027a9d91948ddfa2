#include "shared/indexes/toml_indexes.h"

#include "shared/base/toml.h"
#include "shared/indexes/indexes.h"

const json_t *settings_table(const char *text)
{
    json_t *table = NULL;
    return text && !toml_parse(text, &table) ? table : NULL;
}

const char *table_text(const json_t *table, const char *key)
{
    return json_string_value(json_object_get(table, key));
}

/* The value is a text, or a list of texts or of tables with a url or a path. */
static void add_values(StrList *lines, const char *option, const json_t *value, const char *base)
{
    add_option(lines, option, json_string_value(value), base);
    for (size_t i = 0; i < json_array_size(value); i++) {
        const json_t *item = json_array_get(value, i);
        add_option(lines, option,
                   str_or(json_string_value(item),
                          str_or(table_text(item, "url"), table_text(item, "path"))),
                   base);
    }
}

void add_index_keys(StrList *lines, const json_t *table, const char *base)
{
    static const char *const keys[][2] = {{"index-url", "index-url"},
                                          {"extra-index-url", "extra-index-url"},
                                          {"extra-index-urls", "extra-index-url"},
                                          {"find-links", "find-links"},
                                          {"allow-insecure-host", "trusted-host"}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        add_values(lines, keys[i][1], json_object_get(table, keys[i][0]), base);
}

bool index_is_flat(const json_t *index)
{
    return str_eq(table_text(index, "format"), "flat");
}

StrList uv_table_options(const json_t *uv, const char *base)
{
    StrList lines = {0};
    add_index_keys(&lines, uv, base);
    add_index_keys(&lines, json_object_get(uv, "pip"), base);
    const json_t *indexes = json_object_get(uv, "index");
    for (size_t i = 0; i < json_array_size(indexes); i++) {
        const json_t *index = json_array_get(indexes, i);
        const char *option =
            json_is_true(json_object_get(index, "default")) ? "index-url" : "extra-index-url";
        if (!json_is_true(json_object_get(index, "explicit")))
            add_option(&lines, index_is_flat(index) ? "find-links" : option,
                       table_text(index, "url"), base);
    }
    return lines;
}

StrList uv_toml_options(const char *text, const char *base)
{
    return uv_table_options(settings_table(text), base);
}
