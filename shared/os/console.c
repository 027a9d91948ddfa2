#include "shared/os/console.h"

#include "shared/base/unicode.h"
#include "shared/base/wrap.h"
#include "shared/os/os.h"

#include <stdint.h>
#include <string.h>

static OsStream result_stream = OS_STDOUT;
static bool lost_output;

static void write_result(OsStream stream, const char *text)
{
    if (!os_write_stream(stream, text) && stream == OS_STDOUT)
        lost_output = true;
}

static const char *safe_lines(const char *text)
{
    Buffer safe = {0};
    while (*text) {
        size_t length = strcspn(text, "\n");
        buffer_add_text(&safe, unicode_visible(mem_copy(text, length)));
        text += length;
        if (*text)
            buffer_add_char(&safe, (unsigned char)*text++);
    }
    return buffer_text(&safe);
}

void print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_result(result_stream, safe_lines(str_vformat(format, arguments)));
    va_end(arguments);
}

static bool wants_colour(void)
{
    return result_stream == OS_STDOUT && str_empty(os_variable("NO_COLOR")) &&
           !str_eq(os_variable("TERM"), "dumb") && os_enable_colour();
}

void print_styled(Style style, const char *text)
{
    static const char *const codes[] = {
        [STYLE_BOLD] = "1",    [STYLE_DIM] = "2",    [STYLE_GREEN] = "32",
        [STYLE_YELLOW] = "33", [STYLE_RED] = "1;31", [STYLE_CYAN] = "36",
    };
    text = safe_lines(text);
    if (style != STYLE_PLAIN && wants_colour())
        text = str_format("\x1b[%sm%s\x1b[0m", codes[style], text);
    write_result(result_stream, text);
}

void print_styled_wrapped(Style style, size_t indent, const char *text)
{
    enum { NARROWEST_TEXT = 24, WIDEST_LINE = 120 };
    size_t width = (size_t)os_terminal_width();
    size_t room = width < indent + NARROWEST_TEXT
                      ? SIZE_MAX / 2
                      : (width < WIDEST_LINE ? width : WIDEST_LINE) - indent - 1;
    const char *lines = str_join(wrap_text(text, room), str_format("\n%*s", (int)indent, ""));
    print_styled(style, str_format("%s\n", lines));
}

void print_wrapped(size_t indent, const char *text)
{
    print_styled_wrapped(STYLE_PLAIN, indent, text);
}

void print_notes(StrList notes)
{
    FOR_EACH (const char *, note, notes)
        print_wrapped(0, *note);
}

void print_json(const json_t *value)
{
    write_result(OS_STDOUT, json_render(value));
}

void print_json_text(const char *dumped)
{
    write_result(OS_STDOUT, str_format("%s\n", dumped));
}

void console_reserve_for_json(void)
{
    result_stream = OS_STDERR;
}

bool console_is_reserved(void)
{
    return result_stream != OS_STDOUT;
}

void print_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = unicode_visible(str_vformat(format, arguments));
    va_end(arguments);
    os_write_stream(OS_STDERR, str_format("wslcuda: %s\n", text));
}

ExitCode exit_with(Error error)
{
    if (error)
        print_error("%s", error);
    return error_exit_code(error);
}

bool console_can_ask(void)
{
    return os_is_terminal(OS_STDIN) && os_is_terminal(OS_STDERR);
}

bool console_confirm(const char *question)
{
    os_write_stream(OS_STDERR, str_format(TR("%s [y/N] "), unicode_visible(question)));
    const char *answer = str_trim(str_or(os_read_line(), ""));
    return str_eq_nocase(answer, "y") || str_eq_nocase(answer, "yes") || str_eq(answer, "是");
}

bool console_lost_output(void)
{
    return lost_output;
}
