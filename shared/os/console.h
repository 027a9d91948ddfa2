/* What the user sees and answers. Text is made safe for a terminal here, whatever it came from. */
#pragma once

#include "shared/base/exit_code.h"
#include "shared/base/json.h"

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_GREEN,
    STYLE_YELLOW,
    STYLE_RED,
    STYLE_CYAN
} Style;

/* Results, on standard output. Control characters other than the newline are spelt out. */
void print(const char *format, ...) PRINTF_LIKE(1);
void print_styled(Style style, const char *text);

/* Prints a paragraph and a newline, wrapped to the terminal's width. The cursor stands in column
 * `indent`, and later lines start there too. */
void print_wrapped(size_t indent, const char *text);
void print_styled_wrapped(Style style, size_t indent, const char *text);

/* Prints what a planner had to say, each as a paragraph. */
void print_notes(StrList notes);

void print_json(const json_t *value);
void print_json_text(const char *dumped);

/* Keeps standard output for print_json alone: other results go to standard error from now on. */
void console_reserve_for_json(void);

bool console_is_reserved(void);

/* Errors and progress, as one line on standard error. */
void print_error(const char *format, ...) PRINTF_LIKE(1);

/* Prints the error, if there is one, and returns its code. */
ExitCode exit_with(Error error);

bool console_can_ask(void);

/* Anything but a clear yes is no. */
bool console_confirm(const char *question);

/* Whether a result could not be written, as on a full disk. */
bool console_lost_output(void);
