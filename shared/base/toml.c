#include "shared/base/toml.h"

#include "shared/base/unicode.h"

#include <stdlib.h>
#include <string.h>

enum { LAST_CODE_POINT = 0x10FFFF };

/* Each function moves the cursor past what it has read, and returns NULL or false at a mistake. */
typedef const char *Cursor;

static bool take(Cursor *at, const char *text)
{
    const char *rest = str_after(*at, text);
    *at = rest ? rest : *at;
    return rest;
}

static void skip_blanks(Cursor *at)
{
    *at += strspn(*at, " \t");
}

static void skip_empty_lines(Cursor *at)
{
    for (*at += strspn(*at, " \t\r\n"); **at == '#'; *at += strspn(*at, " \t\r\n"))
        *at += strcspn(*at, "\n");
}

/* The cursor is behind a backslash. */
static bool read_escape(Cursor *at, Buffer *text)
{
    static const char letters[] = "btnfre\"\\";
    static const char meanings[] = "\b\t\n\f\r\x1B\"\\";
    const char *letter = **at ? strchr(letters, **at) : NULL;
    if (letter) {
        buffer_add(text, &meanings[letter - letters], 1);
        ++*at;
        return true;
    }
    size_t blanks = strspn(*at, " \t\r\n");
    if (blanks > 0) {
        *at += blanks;
        return true;
    }
    size_t digits = take(at, "x") ? 2 : 0;
    if (digits == 0 && (**at == 'u' || **at == 'U'))
        digits = *(*at)++ == 'u' ? 4 : 8;
    if (digits == 0 || strspn(*at, "0123456789abcdefABCDEF") < digits)
        return false;
    unsigned long code = strtoul(mem_copy(*at, digits), NULL, 16);
    *at += digits;
    if (code == 0 || code > LAST_CODE_POINT)
        return false;
    unicode_add_utf8(text, (unsigned)code);
    return true;
}

static const char *read_string(Cursor *at)
{
    char quote = **at;
    bool is_long = take(at, quote == '"' ? "\"\"\"" : "'''");
    if (!is_long)
        ++*at;
    else if (!take(at, "\n"))
        take(at, "\r\n");
    Buffer text = {0};
    while (**at && (is_long || **at != '\n')) {
        size_t quotes = **at == quote ? strspn(*at, quote == '"' ? "\"" : "'") : 0;
        if (quotes >= (is_long ? 3 : 1)) {
            /* A long string may itself end in quotes. */
            buffer_add(&text, *at, is_long ? quotes - 3 : 0);
            *at += is_long ? quotes : 1;
            return buffer_text(&text);
        }
        if (quote != '"' || !take(at, "\\"))
            buffer_add(&text, (*at)++, 1);
        else if (!read_escape(at, &text))
            return NULL;
    }
    return NULL;
}

static const char *read_name(Cursor *at)
{
    skip_blanks(at);
    const char *start = *at;
    if (*start == '"' || *start == '\'')
        return read_string(at);
    while (char_is_letter(**at) || char_is_digit(**at) || **at == '-' || **at == '_')
        ++*at;
    return *at > start ? str_between(start, *at) : NULL;
}

/* Makes it if it is not there. Of a list of tables, the last is meant. */
static json_t *table_in(json_t *table, const char *name)
{
    if (!json_object_get(table, name))
        json_object_set_new_nocheck(table, name, json_object());
    json_t *member = json_object_get(table, name);
    if (json_is_array(member))
        member = json_array_get(member, json_array_size(member) - 1);
    return json_is_object(member) ? member : NULL;
}

/* Reads a key such as a.b.c. Returns its last name, and moves *table down to what holds that. */
static const char *read_key(Cursor *at, json_t **table)
{
    for (int depth = 0; depth < JSON_DEEPEST && *table; depth++) {
        const char *name = read_name(at);
        skip_blanks(at);
        if (!name || !take(at, "."))
            return name;
        *table = table_in(*table, name);
    }
    return NULL;
}

static bool read_pair(Cursor *at, json_t *table, int depth);
static json_t *read_value(Cursor *at, int depth);

/* The cursor is behind the opening bracket. */
static json_t *read_items(Cursor *at, json_t *whole, int depth)
{
    bool is_list = json_is_array(whole);
    for (bool may_go_on = true;;) {
        skip_empty_lines(at);
        if (take(at, is_list ? "]" : "}"))
            return whole;
        if (!may_go_on)
            return NULL;
        bool is_read = is_list ? json_array_append_new(whole, read_value(at, depth + 1)) == 0
                               : read_pair(at, whole, depth + 1);
        if (!is_read)
            return NULL;
        skip_empty_lines(at);
        may_go_on = take(at, ",");
    }
}

static json_t *read_value(Cursor *at, int depth)
{
    skip_blanks(at);
    if (depth >= JSON_DEEPEST)
        return NULL;
    if (take(at, "["))
        return read_items(at, json_array(), depth);
    if (take(at, "{"))
        return read_items(at, json_object(), depth);
    if (**at == '"' || **at == '\'') {
        const char *text = read_string(at);
        return text ? json_text(text) : NULL;
    }
    const char *bare = str_until(*at, ",]}#\r\n");
    *at += strlen(bare);
    bare = str_trim(bare);
    if (str_eq(bare, "true") || str_eq(bare, "false"))
        return json_boolean(*bare == 't');
    return *bare ? json_text(bare) : NULL;
}

static bool read_pair(Cursor *at, json_t *table, int depth)
{
    const char *name = read_key(at, &table);
    json_t *value = name && take(at, "=") ? read_value(at, depth) : NULL;
    return value && json_object_set_new_nocheck(table, name, value) == 0;
}

/* The cursor is behind the first bracket. Returns the table that the next lines fill. */
static json_t *read_header(Cursor *at, json_t *table)
{
    bool is_of_list = take(at, "[");
    const char *name = read_key(at, &table);
    if (!name || !take(at, is_of_list ? "]]" : "]"))
        return NULL;
    if (is_of_list && !json_object_get(table, name))
        json_object_set_new_nocheck(table, name, json_array());
    if (is_of_list && json_array_append_new(json_object_get(table, name), json_object()) != 0)
        return NULL;
    return table_in(table, name);
}

Error toml_parse(const char *text, json_t **root)
{
    json_t *table = *root = json_object();
    Cursor at = text;
    for (skip_empty_lines(&at); *at; skip_empty_lines(&at)) {
        bool is_read =
            take(&at, "[") ? (table = read_header(&at, *root)) != NULL : read_pair(&at, table, 0);
        skip_blanks(&at);
        if (is_read && strchr("#\r\n", *at))
            continue;
        size_t line = 1;
        for (const char *c = text; c < at; c++)
            line += *c == '\n';
        return str_format(TR("Line %zu is not TOML."), line);
    }
    return NULL;
}
