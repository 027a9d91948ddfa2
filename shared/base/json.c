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
    return json_string_nocheck(unicode_decode(bytes_of(str_or(text, "")), ENCODING_PLAIN));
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

Error json_parse_object(Bytes bytes, json_t **object)
{
    const char *text = unicode_decode_file(bytes);
    if (str_empty(text))
        return TR("It is empty.");
    json_error_t error;
    *object = json_loads(text, 0, &error);
    if (!*object)
        return str_format(TR("It is not valid JSON: line %d, %s."), error.line, error.text);
    return json_is_object(*object) ? NULL : TR("It is JSON, but not an object.");
}
