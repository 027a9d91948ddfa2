#include "report/redact.h"

#include "base/unicode.h"

#include <string.h>

const char *redact_command(const char *command)
{
    Buffer result = {0};
    while (*command) {
        size_t length = strcspn(command, ";&|") + (strcspn(command, ";&|") == 0);
        const char *clause = mem_copy(command, length);
        bool is_needed = str_contains(clause, "swap") || str_contains(clause, "binfmt");
        for (const char *c = clause; *c; c++) {
            /* The letter after a backslash decides whether WSL takes the line. */
            bool is_kept =
                is_needed || strchr(" \t\r\"'\\;&|#", *c) || (c > clause && c[-1] == '\\');
            if (is_kept || result.size == 0 || result.data[result.size - 1] != 'x')
                buffer_add_char(&result, is_kept ? (unsigned char)*c : 'x');
        }
        command += length;
    }
    return buffer_text(&result);
}

/* Returns where a comment's text begins, or the line's end. WSL takes no semicolon, but people try.
 */
static const char *comment_in(const char *line, bool *is_quoted)
{
    const char *first = line + strspn(line, " \t");
    for (const char *c = first; *c; c++) {
        if (!*is_quoted && (*c == '#' || (*c == ';' && c == first)))
            return c + 1;
        *is_quoted ^= *c == '"';
        c += *c == '\\' && c[1];
    }
    return line + strlen(line);
}

/* Keeps each line's end. A value goes on after a backslash there. */
static const char *redact_lines(Redactor *redactor, const char *text)
{
    Buffer result = {0};
    bool in_command = false;
    bool is_quoted = false;
    while (*text) {
        const char *line = str_until(text, "\r\n");
        const char *setting = str_between(line, comment_in(line, &is_quoted));
        const char *value = in_command ? setting : NULL;
        if (!value && str_ends(str_lower(str_trim(str_until(setting, "="))), "command"))
            value = str_behind(setting, "=");
        is_quoted &= str_ends(setting, "\\");
        in_command = value && str_ends(setting, "\\");
        if (value)
            setting = str_format("%s%s", str_between(setting, value), redact_command(value));
        buffer_add_text(&result, redact_text(redactor, setting));
        text += strlen(line);
        buffer_add(&result, text, strspn(text, "\r\n"));
        text += strspn(text, "\r\n");
    }
    return buffer_text(&result);
}

Bytes redact_config(Redactor *redactor, Bytes content)
{
    Encoding encoding = encoding_detect(content);
    bool is_wide = encoding != ENCODING_PLAIN && encoding != ENCODING_UTF8_BOM;
    size_t mark = encoding_bom_size(encoding);
    /* A legacy code page stays as it is, since that can be the finding. */
    const char *text = is_wide || memchr(content.data, 0, content.size)
                           ? unicode_decode_file(content)
                           : mem_copy(content.data + mark, content.size - mark);
    text = redact_lines(redactor, text);
    Bytes encoded = is_wide ? unicode_encode(text, ENCODING_UTF16LE_BOM) : bytes_of(text);
    Buffer result = {0};
    buffer_add(&result, content.data, mark);
    for (size_t i = 0; i < encoded.size; i++)
        buffer_add(&result, encoded.data + (encoding == ENCODING_UTF16BE_BOM ? i ^ 1 : i), 1);
    return buffer_bytes(&result);
}
