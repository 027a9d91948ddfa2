/* Zero-terminated UTF-8 text in the arena. Letter case and digits mean ASCII, in every locale. */
#pragma once

#include "shared/base/error.h"
#include "shared/base/mem.h"
#include "shared/base/message.h"

#include <stdarg.h>
#include <stdbool.h>

typedef LIST(const char *) StrList;
typedef LIST(StrList) CommandList;

static inline bool char_is_digit(unsigned c)
{
    return c >= '0' && c <= '9';
}

static inline bool char_is_letter(unsigned c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool char_is_blank(unsigned c)
{
    return c == ' ' || c == '\t';
}

static inline bool str_empty(const char *text)
{
    return !text || !*text;
}

static inline const char *str_or(const char *text, const char *fallback)
{
    return str_empty(text) ? fallback : text;
}

char *str_format(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
char *str_vformat(const char *format, va_list arguments) __attribute__((returns_nonnull));
char *str_between(const char *start, const char *end);
char *str_trim(const char *text);
char *str_lower(const char *text);
char *str_replace(const char *text, const char *old, const char *replacement);

/* The comparisons take NULL as empty text. */
bool str_eq(const char *a, const char *b);
bool str_eq_nocase(const char *a, const char *b);
bool str_contains(const char *text, const char *part);
bool str_starts(const char *text, const char *prefix);
bool str_ends(const char *text, const char *suffix);
bool str_is_ascii(const char *text);
bool str_has_control(const char *text);

/* Returns what follows the prefix, or NULL if the text does not start with it. */
const char *str_after(const char *text, const char *prefix);

/* Returns what follows the first `part`, or NULL if there is none. */
const char *str_behind(const char *text, const char *part);

/* Returns the text up to the first of the characters. */
char *str_until(const char *text, const char *characters);

/* Reads the digits at *cursor and moves past them. Fails without a digit, or past 18 digits. */
bool str_take_number(const char **cursor, long long *number);

/* Succeeds only if the whole text is digits. */
bool str_to_number(const char *text, long long *number);

/* Splits at each of the separators and drops empty pieces. */
StrList str_split(const char *text, const char *separators);
/* Keeps empty lines, so that an index gives the line's number, and drops each line's end. */
StrList str_lines(const char *text);

char *str_join(StrList list, const char *separator);
void strlist_add(StrList *list, const char *text);
void strlist_add_once(StrList *list, const char *text);
void strlist_extend(StrList *list, StrList more);
bool strlist_has(StrList list, const char *text);
bool strlist_has_nocase(StrList list, const char *text);
void strlist_sort(StrList *list);
StrList strlist_from(const char *const *items, size_t count);

/* In a sorted list: where the text would go, and the first item that starts so, or NULL. */
size_t strlist_place(StrList sorted, const char *text);
const char *strlist_find_start(StrList sorted, const char *start);

#define STRLIST(...)                                                                               \
    strlist_from((const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__})))

/* Returns the candidate that the word is most likely a typo of, or NULL. */
const char *str_nearest(const char *word, StrList candidates);
