#include "shared/probe/math_header.h"

#include "shared/base/version.h"
#include "shared/data/compilers.h"
#include "shared/os/files.h"
#include "shared/probe/toolkit_files.h"

#include <string.h>

StrList glibc_math_functions(const char *root, const char *glibc)
{
    const char *header =
        first_existing(root, STRLIST("usr/include/x86_64-linux-gnu/bits/mathcalls.h",
                                     "usr/include/bits/mathcalls.h"));
    const char *text = header ? file_text(header) : NULL;
    StrList functions = {0};
    FOR_ROWS (GlibcLimit, limit, glibc_limits) {
        FOR_EACH (const char *const, name, limit->functions)
            if (text ? str_contains(text, str_format("(%s,", *name))
                     : version_is_between(glibc, limit->glibc, NULL))
                strlist_add(&functions, *name);
    }
    return functions;
}

/* For a line such as "extern __device_builtin__ float cospif(float x);", returns the function and
 * gives the place after its parenthesis. */
static const char *bare_declaration(const char *line, StrList functions, const char **end)
{
    const char *open = line + strcspn(line, "(\n");
    *end = open + strcspn(open, ")\n");
    if (!str_starts(line, "extern") || **end != ')')
        return NULL;
    ++*end;
    if ((*end)[strspn(*end, " \t")] != ';')
        return NULL;
    const char *start = open;
    while (start > line && !char_is_blank(start[-1]))
        start--;
    FOR_EACH (const char *, function, functions) {
        const char *rest = str_after(start, *function);
        if (rest == open || (rest == open - 1 && *rest == 'f'))
            return *function;
    }
    return NULL;
}

static const char *next_line(const char *line)
{
    return str_behind(line, "\n");
}

StrList math_header_clashes(const char *text, StrList functions)
{
    StrList clashes = {0};
    for (const char *line = text, *end; line; line = next_line(line)) {
        const char *function = bare_declaration(line, functions, &end);
        if (function)
            strlist_add_once(&clashes, function);
    }
    return clashes;
}

StrList toolkit_math_clashes(const char *toolkit, StrList functions)
{
    const char *header = functions.count > 0 ? toolkit_header(toolkit, MATH_HEADER) : NULL;
    return math_header_clashes(header ? file_text(header) : NULL, functions);
}

/* With an older glibc, such as that of conda's compilers, the plain declaration is the right one.
 */
static const char *specifier_for(const char *function)
{
    const char *glibc = NULL;
    FOR_ROWS (GlibcLimit, limit, glibc_limits)
        if (texts_have(limit->functions, function))
            glibc = limit->glibc;
    return str_format("\n#if __GLIBC_MINOR__ >= %lld /* wslcuda */\n__THROW\n#endif\n",
                      version_part(glibc, 1));
}

const char *math_header_mended(const char *text, StrList functions)
{
    Buffer mended = {0};
    for (const char *line = text, *end; line; line = next_line(line)) {
        const char *function = bare_declaration(line, functions, &end);
        if (!function)
            continue;
        buffer_add(&mended, text, (size_t)(end - text));
        buffer_add_text(&mended, specifier_for(function));
        text = end;
    }
    buffer_add_text(&mended, text);
    return buffer_text(&mended);
}
