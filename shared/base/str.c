#include "shared/base/str.h"

#include "shared/base/numbered_format.h"

#include "shared/base/bytes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *str_vformat(const char *format, va_list arguments)
{
    char *reordered = format_numbered(format, arguments);
    if (reordered)
        return reordered;
    va_list again;
    va_copy(again, arguments);
    char usual[256];
    int length = vsnprintf(usual, sizeof usual, format, again);
    va_end(again);
    if (length < (int)sizeof usual)
        return mem_copy(usual, length < 0 ? 0 : (size_t)length);
    size_t size = (size_t)length + 1;
    char *text = mem_alloc(size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *str_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = str_vformat(format, arguments);
    va_end(arguments);
    return text;
}

char *str_between(const char *start, const char *end)
{
    return mem_copy(start, (size_t)(end - start));
}

char *str_trim(const char *text)
{
    static const char spaces[] = " \t\r\n";
    text += strspn(text, spaces);
    const char *end = text + strlen(text);
    while (end > text && strchr(spaces, end[-1]))
        end--;
    return str_between(text, end);
}

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

char *str_lower(const char *text)
{
    char *copy = mem_copy(text, strlen(text));
    for (char *c = copy; *c; c++)
        *c = (char)lower(*c);
    return copy;
}

char *str_replace(const char *text, const char *old, const char *replacement)
{
    Buffer result = {0};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old)) {
        buffer_add(&result, text, (size_t)(found - text));
        buffer_add_text(&result, replacement);
    }
    buffer_add_text(&result, text);
    return buffer_text(&result);
}

bool str_eq(const char *a, const char *b)
{
    return strcmp(str_or(a, ""), str_or(b, "")) == 0;
}

bool str_eq_nocase(const char *a, const char *b)
{
    a = str_or(a, "");
    b = str_or(b, "");
    while (*a && lower(*a) == lower(*b)) {
        a++;
        b++;
    }
    return !*a && !*b;
}

bool str_contains(const char *text, const char *part)
{
    return strstr(str_or(text, ""), part) != NULL;
}

const char *str_after(const char *text, const char *prefix)
{
    if (!text || (*prefix && *text != *prefix))
        return NULL;
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

const char *str_behind(const char *text, const char *part)
{
    const char *found = strstr(str_or(text, ""), part);
    return found ? found + strlen(part) : NULL;
}

char *str_until(const char *text, const char *characters)
{
    text = str_or(text, "");
    return mem_copy(text, strcspn(text, characters));
}

bool str_starts(const char *text, const char *prefix)
{
    return str_after(text, prefix) != NULL;
}

bool str_ends(const char *text, const char *suffix)
{
    text = str_or(text, "");
    size_t length = strlen(text);
    return length >= strlen(suffix) && str_eq(text + length - strlen(suffix), suffix);
}

bool str_is_ascii(const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text >= 0x80)
            return false;
    return true;
}

bool str_has_control(const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == 0x7F)
            return true;
    return false;
}

bool str_take_number(const char **cursor, long long *number)
{
    size_t digits = strspn(*cursor, "0123456789");
    if (digits == 0 || digits > 18)
        return false;
    for (*number = 0; digits > 0; digits--)
        *number = *number * 10 + (*(*cursor)++ - '0');
    return true;
}

bool str_to_number(const char *text, long long *number)
{
    return text && str_take_number(&text, number) && !*text;
}

StrList str_split(const char *text, const char *separators)
{
    StrList pieces = {0};
    text = str_or(text, "");
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        strlist_add(&pieces, mem_copy(text, length));
        text += length;
    }
    return pieces;
}

StrList str_lines(const char *text)
{
    StrList lines = {0};
    while (!str_empty(text)) {
        size_t length = strcspn(text, "\n");
        strlist_add(&lines, mem_copy(text, length - (length > 0 && text[length - 1] == '\r')));
        text += length + (text[length] != 0);
    }
    return lines;
}

char *str_join(StrList list, const char *separator)
{
    Buffer joined = {0};
    for (size_t i = 0; i < list.count; i++) {
        buffer_add_text(&joined, i > 0 ? separator : "");
        buffer_add_text(&joined, list.items[i]);
    }
    return buffer_text(&joined);
}

void strlist_add(StrList *list, const char *text)
{
    *LIST_ADD(*list) = text;
}

void strlist_add_once(StrList *list, const char *text)
{
    if (!strlist_has(*list, text))
        strlist_add(list, text);
}

void strlist_extend(StrList *list, StrList more)
{
    FOR_EACH (const char *, item, more)
        strlist_add(list, *item);
}

bool strlist_has(StrList list, const char *text)
{
    FOR_EACH (const char *, item, list)
        if (str_eq(*item, text))
            return true;
    return false;
}

bool strlist_has_nocase(StrList list, const char *text)
{
    FOR_EACH (const char *, item, list)
        if (str_eq_nocase(*item, text))
            return true;
    return false;
}

static int compare_items(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strlist_sort(StrList *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_items);
}

size_t strlist_place(StrList sorted, const char *text)
{
    size_t low = 0;
    for (size_t high = sorted.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(sorted.items[middle], text) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const char *strlist_find_start(StrList sorted, const char *start)
{
    size_t place = strlist_place(sorted, start);
    return place < sorted.count && str_starts(sorted.items[place], start) ? sorted.items[place]
                                                                          : NULL;
}

StrList strlist_from(const char *const *items, size_t count)
{
    StrList list = {0};
    for (size_t i = 0; i < count; i++)
        strlist_add(&list, items[i]);
    return list;
}

/* Whether at most that many insertions, deletions, changes or swaps turn a into b. */
static bool within_edits(const char *a, const char *b, int edits)
{
    while (*a && lower(*a) == lower(*b)) {
        a++;
        b++;
    }
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= (size_t)edits;
    if (edits == 0)
        return false;
    bool swapped = lower(a[0]) == lower(b[1]) && lower(a[1]) == lower(b[0]);
    return within_edits(a + 1, b, edits - 1) || within_edits(a, b + 1, edits - 1) ||
           within_edits(a + 1, b + 1, edits - 1) ||
           (swapped && within_edits(a + 2, b + 2, edits - 1));
}

const char *str_nearest(const char *word, StrList candidates)
{
    int most_edits = strlen(word) > 4 ? 2 : 1;
    for (int edits = 0; edits <= most_edits; edits++)
        FOR_EACH (const char *, candidate, candidates)
            if (within_edits(word, *candidate, edits))
                return *candidate;
    return NULL;
}
