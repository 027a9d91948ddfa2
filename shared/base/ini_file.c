#include "shared/base/ini_file.h"

#include "shared/base/unicode.h"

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

Error saved_text_encoding_error(const SavedText *saved, const char *part)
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

/* Takes the quotes and the comment off a value, which inih leaves on. */
static const char *bare_value(const char *text)
{
    const char *start = past_blanks(text);
    if (is_comment(start))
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
    for (size_t i = 0; i < COUNT_OF(quotes) && !str_eq(bare_value(literal), value); i++)
        literal = str_format("%s%s%s", quotes[i][0], value, quotes[i][1]);
    return literal;
}

/* inih knows only ASCII's signs, and a Chinese keyboard gives others. A value keeps its own. */
static const char *with_plain_signs(const char *line)
{
    line = past_blanks(line);
    if (*line == '[' || str_starts(line, "\u3010"))
        return with_plain_blanks(str_replace(str_replace(line, "\u3010", "["), "\u3011", "]"));
    for (const char *at = line; *at && *at != '=' && *at != ':'; at++) {
        const char *rest = str_after(at, "\uFF1D");
        if (rest || (rest = str_after(at, "\uFF1A")))
            return str_format("%s=%s", str_between(line, at), rest);
    }
    return line;
}

/* inih's handler. It gives no name for a header, and counts a 0 as a bad line. */
static int collect(void *context, const char *section, const char *name, const char *value,
                   int line)
{
    IniFile *file = context;
    if (!name) {
        file->last_section_line = line;
        return !str_contains(section, " ;");
    }
    const char *key = str_trim(with_plain_blanks(name));
    /* The sign stands in a comment. */
    if (str_contains(key, " ;") || str_contains(key, "\t;"))
        return 0;
    *LIST_ADD(file->entries) =
        (IniEntry){str_lower(str_join(str_split(section, " "), " ")), str_lower(key),
                   bare_value(value), line, file->last_section_line};
    return 1;
}

IniFile ini_file_parse(Bytes content)
{
    IniFile file = {.saved = saved_text_decode(content)};
    StrList lines = str_lines(file.saved.text);
    if (lines.count > INI_MOST_LINES) {
        file.error = str_format(TR("It has more than %d lines."), INI_MOST_LINES);
        return file;
    }
    FOR_EACH (const char *, line, lines)
        *line = with_plain_signs(*line);
    file.first_bad_line = ini_parse_string(str_join(lines, "\n"), collect, &file);
    return file;
}
