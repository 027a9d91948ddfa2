#include "base/ini_file.h"

#include "base/unicode.h"

#include <ini.h>
#include <string.h>

static const char *const blanks[] = {" ", "\t", "\u00A0", "\u3000", "\u200B", "\uFEFF"};
static const char *const quotes[][2] = {{"\"", "\""}, {"'", "'"}, {"\u201C", "\u201D"}};

SavedText saved_text_decode(Bytes content)
{
    Encoding encoding = encoding_detect(content);
    bool is_8_bit = encoding == ENCODING_PLAIN || encoding == ENCODING_UTF8_BOM;
    const char *text = str_replace(unicode_decode_file(content), "\r\n", "\n");
    /* `copy` ends a file with Ctrl-Z. */
    text = mem_copy(text, strlen(text) - str_ends(text, "\x1A"));
    return (SavedText){.text = str_replace(text, "\r", "\n"),
                       .is_mixed = is_8_bit && bytes_have_zero(content),
                       .is_legacy = is_8_bit && !unicode_is_valid_utf8(content)};
}

Error saved_text_doubt(const SavedText *saved, const char *part)
{
    return (saved->is_legacy || saved->is_mixed) && !str_is_ascii(part)
               ? TR("It has characters outside ASCII, and the file is not in UTF-8. Save it as "
                    "UTF-8.")
               : NULL;
}

const char *with_plain_blanks(const char *text)
{
    for (size_t i = 1; i < COUNT_OF(blanks); i++)
        if (strstr(text, blanks[i]))
            text = str_replace(text, blanks[i], " ");
    return text;
}

static const char *past_blanks(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(blanks);) {
        const char *rest = str_after(text, blanks[i]);
        i = rest ? 0 : i + 1;
        text = rest ? rest : text;
    }
    return text;
}

/* A # counts only before a blank, since a path may hold " #1". */
static bool is_comment(const char *text)
{
    return *text == ';' || (*text == '#' && (!text[1] || char_is_blank(text[1])));
}

/* Returns the text up to the first `closer` that only blanks and a comment follow, or NULL. */
static const char *value_until(const char *start, const char *closer)
{
    for (const char *at = start;;) {
        const char *rest = str_after(at, closer);
        const char *next = rest ? past_blanks(rest) : at;
        if (rest && (!*next || (next > rest && is_comment(next))))
            return str_between(start, at);
        if (!*at)
            return NULL;
        at = next > at ? next : at + 1;
    }
}

/* Takes what follows the sign. */
static const char *value_in(const char *text)
{
    const char *start = past_blanks(text);
    if (start > text && is_comment(start))
        return "";
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        const char *inside = str_after(start, quotes[i][0]);
        const char *value = inside ? value_until(inside, quotes[i][1]) : NULL;
        if (value)
            return value;
    }
    return value_until(start, "");
}

const char *ini_file_literal(const char *value)
{
    const char *literal = value;
    for (size_t i = 0; i < COUNT_OF(quotes) && !str_eq(value_in(str_format(" %s", literal)), value);
         i++)
        literal = str_format("%s%s%s", quotes[i][0], value, quotes[i][1]);
    return literal;
}

typedef struct {
    const char *value;
    int section_line;
} Line;

typedef struct {
    IniFile *file;
    LIST(Line) lines;
} Reading;

/* Returns where the value starts, and gives where the key ends. */
static const char *past_sign(const char *line, const char **key_end)
{
    for (*key_end = line; **key_end; ++*key_end) {
        if (**key_end == '=' || **key_end == ':')
            return *key_end + 1;
        if (str_starts(*key_end, "\uFF1D") || str_starts(*key_end, "\uFF1A"))
            return *key_end + strlen("\uFF1D");
    }
    return NULL;
}

/* inih gets the line in plain signs, and without the value, in whose quotes it would see comments.
 */
static const char *plain_form(const char *text, Line *line, int number)
{
    text = past_blanks(text);
    if (*text == '[' || str_starts(text, "\u3010")) {
        line->section_line = number;
        return with_plain_blanks(str_replace(str_replace(text, "\u3010", "["), "\u3011", "]"));
    }
    const char *key_end = NULL;
    const char *rest = past_sign(text, &key_end);
    line->value = rest ? value_in(rest) : "";
    return rest ? str_format("%s=", with_plain_blanks(str_between(text, key_end))) : text;
}

static int collect(void *context, const char *section, const char *name, const char *value,
                   int number)
{
    (void)value;
    Reading *reading = context;
    const Line *line = &reading->lines.items[number - 1];
    *LIST_ADD(reading->file->entries) =
        (IniEntry){str_lower(str_join(str_split(section, " "), " ")), str_lower(name), line->value,
                   number, line->section_line};
    return 1;
}

IniFile ini_file_parse(Bytes content)
{
    IniFile file = {.saved = saved_text_decode(content)};
    StrList texts = str_lines(file.saved.text);
    if (texts.count > INI_MOST_LINES) {
        file.error = str_format(TR("It has more than %d lines."), INI_MOST_LINES);
        return file;
    }
    Reading reading = {.file = &file};
    Line line = {.value = ""};
    FOR_EACH (const char *, text, texts) {
        *text = plain_form(*text, &line, (int)reading.lines.count + 1);
        *LIST_ADD(reading.lines) = line;
    }
    file.last_section_line = line.section_line;
    file.first_bad_line = ini_parse_string(str_join(texts, "\n"), collect, &reading);
    return file;
}
