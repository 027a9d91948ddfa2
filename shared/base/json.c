#include "shared/base/json.h"

#include "shared/base/unicode.h"

#include <string.h>

static void keep_allocated(void *memory)
{
    (void)memory;
}

void json_use_arena(void)
{
    json_set_alloc_funcs(mem_alloc, keep_allocated);
}

json_t *json_text(const char *text)
{
    Bytes bytes = bytes_of(str_or(text, ""));
    return json_string_nocheck(
        unicode_is_valid_utf8(bytes) ? bytes.data : unicode_decode(bytes, ENCODING_PLAIN));
}

json_t *json_text_or_null(const char *text)
{
    return str_empty(text) ? json_null() : json_text(text);
}

json_t *json_texts(StrList texts)
{
    json_t *array = json_array();
    FOR_EACH (const char *, text, texts)
        json_array_append_new(array, json_text(*text));
    return array;
}

void json_put(json_t *object, const char *name, json_t *value)
{
    json_object_set_new(object, name, value);
}

const char *json_dumped(const json_t *value)
{
    return json_dumps(value, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_ENCODE_ANY);
}

const char *json_render(const json_t *value)
{
    return str_format("%s\n", json_dumped(value));
}

const char *json_member(const char *name, const char *dumped)
{
    return str_format("%s: %s", json_dumped(json_text(name)), dumped);
}

const char *json_object_of(StrList members)
{
    if (members.count == 0)
        return "{}";
    return str_format("{\n  %s\n}", str_replace(str_join(members, ",\n"), "\n", "\n  "));
}

static char *past_string(char *text)
{
    for (text++; *text && *text != '"'; text++)
        text += *text == '\\' && text[1];
    return text + (*text != 0);
}

/* Checks the limits before any value is made. A web page indents with no-break spaces, and those
 * become plain ones. */
static Error prepare(char *text)
{
    int depth = 0;
    int values = 0;
    while (*text) {
        depth += (*text == '{' || *text == '[') - (*text == '}' || *text == ']');
        values += *text == '{' || *text == '[' || *text == ',';
        if (depth > JSON_DEEPEST)
            return str_format(TR("It is nested more than %d levels deep."), JSON_DEEPEST);
        if (values > JSON_MOST_VALUES)
            return str_format(TR("It has more than %d values."), JSON_MOST_VALUES);
        if (text[0] == '\xC2' && text[1] == '\xA0')
            text[0] = text[1] = ' ';
        text = *text == '"' ? past_string(text) : text + 1;
    }
    return NULL;
}

static Error syntax_error(const char *text, const json_error_t *error)
{
    enum { EXCERPT = 20 };
    text += strspn(text, " \t\r\n");
    if (!*text)
        return TR("It is empty.");
    if (*text != '{' && *text != '[') {
        const char *start = str_until(str_format("%.*s", EXCERPT, text), "\r\n");
        return str_format(TR("It is not valid JSON: it starts with \"%s\", and not with {."),
                          start);
    }
    enum json_error_code code = json_error_code(error);
    const char *cause = error->text;
    if (code == json_error_null_character || code == json_error_null_byte_in_key)
        cause = TR("a text holds a zero character");
    return str_format(TR("It is not valid JSON: line %d, %s."), error->line, cause);
}

Error json_parse_object(Bytes bytes, json_t **object)
{
    bool is_plain = !bytes_have_zero(bytes) && encoding_detect(bytes) == ENCODING_PLAIN &&
                    unicode_is_valid_utf8(bytes);
    if (!is_plain)
        bytes = bytes_of(unicode_past_marks(unicode_decode_file(bytes)));
    char *text = mem_copy(bytes.data, bytes.size);
    Error refusal = prepare(text);
    if (refusal)
        return refusal;
    json_error_t error;
    *object = json_loads(text, 0, &error);
    if (!*object)
        return syntax_error(text, &error);
    return json_is_object(*object) ? NULL : TR("It is JSON, but not an object.");
}
