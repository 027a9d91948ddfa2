#include "shared/base/numbered_format.h"

#include "shared/base/bytes.h"
#include "shared/base/str.h"

#include <string.h>

enum { MOST_ARGUMENTS = 9 };

typedef enum {
    ARGUMENT_NONE,
    ARGUMENT_TEXT,
    ARGUMENT_INT,
    ARGUMENT_LONG,
    ARGUMENT_SIZE
} ArgumentType;

typedef struct {
    ArgumentType type;
    const char *text;
    long long number;
} Argument;

typedef struct {
    int index;
    ArgumentType type;
    const char *flags; /* With the width and the precision. */
    const char *end;
} Conversion;

/* `text` is what follows the percent sign. The type is none if that is not understood. */
static Conversion conversion_at(const char *text)
{
    static const char *const endings[] = {[ARGUMENT_TEXT] = "s",
                                          [ARGUMENT_INT] = "d",
                                          [ARGUMENT_LONG] = "lld",
                                          [ARGUMENT_SIZE] = "zu"};
    if (*text < '1' || *text > '9' || text[1] != '$')
        return (Conversion){0};
    const char *ending = text + 2 + strspn(text + 2, "-.0123456789");
    for (ArgumentType type = 0; type < COUNT_OF(endings); type++)
        if (endings[type] && str_starts(ending, endings[type]))
            return (Conversion){*text - '1', type, str_between(text + 2, ending),
                                ending + strlen(endings[type])};
    return (Conversion){0};
}

static bool learn_types(const char *format, Argument *arguments)
{
    while ((format = str_behind(format, "%"))) {
        Conversion conversion = conversion_at(format);
        if (*format != '%' && !conversion.type)
            return false;
        if (conversion.type)
            arguments[conversion.index].type = conversion.type;
        format = conversion.type ? conversion.end : format + 1;
    }
    return arguments[0].type;
}

char *format_numbered(const char *format, va_list arguments)
{
    Argument all[MOST_ARGUMENTS] = {{0}};
    if (!strchr(format, '$') || !learn_types(format, all))
        return NULL;
    for (Argument *argument = all; argument < all + MOST_ARGUMENTS && argument->type; argument++) {
        if (argument->type == ARGUMENT_TEXT)
            argument->text = va_arg(arguments, const char *);
        else if (argument->type == ARGUMENT_INT)
            argument->number = va_arg(arguments, int);
        else
            argument->number = argument->type == ARGUMENT_LONG
                                   ? va_arg(arguments, long long)
                                   : (long long)va_arg(arguments, size_t);
    }
    Buffer result = {0};
    for (const char *percent; (percent = strchr(format, '%'));) {
        Conversion conversion = conversion_at(percent + 1);
        const Argument *argument = &all[conversion.index];
        buffer_add(&result, format, (size_t)(percent - format) + !conversion.type);
        if (conversion.type == ARGUMENT_TEXT)
            buffer_add_text(&result, str_format(str_format("%%%ss", conversion.flags),
                                                str_or(argument->text, "")));
        else if (conversion.type)
            buffer_add_text(&result,
                            str_format(str_format("%%%slld", conversion.flags), argument->number));
        format = conversion.type ? conversion.end : percent + 2;
    }
    buffer_add_text(&result, format);
    return str_format("%s", buffer_text(&result));
}
