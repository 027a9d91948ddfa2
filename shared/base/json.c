#include "base/json.h"

#include "base/unicode.h"

#include <limits.h>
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

/* A number too large for Jansson travels as a string that starts with a zero character, which no
 * real text can, and json_render takes the quotes off. */
json_t *json_unsigned(unsigned long long number)
{
    if (number <= LLONG_MAX)
        return json_integer((json_int_t)number);
    char *marked = str_format("?%llu", number);
    size_t length = strlen(marked);
    marked[0] = 0;
    return json_stringn_nocheck(marked, length);
}

void json_put(json_t *object, const char *name, json_t *value)
{
    json_object_set_new(object, name, value);
}

const char *json_render(const json_t *value)
{
    static const char mark[] = "\"\\u0000";
    const char *rest = json_dumps(value, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    Buffer text = {0};
    for (const char *found; (found = strstr(rest, mark));) {
        buffer_add(&text, rest, (size_t)(found - rest));
        const char *digits = found + strlen(mark);
        size_t length = strspn(digits, "0123456789");
        buffer_add(&text, digits, length);
        rest = digits + length + 1;
    }
    buffer_add_text(&text, rest);
    buffer_add_char(&text, '\n');
    return buffer_text(&text);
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
