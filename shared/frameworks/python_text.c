#include "shared/frameworks/python_text.h"

#include "shared/base/str.h"

#include <string.h>

const char *python_string(const char *value)
{
    value = str_or(value, "");
    value += strspn(value, " \t");
    return *value == '\'' || *value == '"' ? str_until(value + 1, "'\"\n") : NULL;
}

const char *python_assigned(const char *text, const char *name)
{
    StrList lines = str_lines(text);
    FOR_EACH (const char *, line, lines)
        if (str_eq(str_until(*line, " :="), name) && str_contains(*line, "="))
            return str_trim(str_behind(*line, "="));
    return NULL;
}
