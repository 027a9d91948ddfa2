/* Formats with numbered arguments, as in "%2$s", which translations need and MinGW's printf lacks.
 */
#pragma once

#include <stdarg.h>

/* Returns NULL, with the arguments untouched, unless every conversion is numbered and is one of
 * those that messages use: s, and d or u of an int, a long long or a size_t. */
char *format_numbered(const char *format, va_list arguments);
