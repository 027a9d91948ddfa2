#include "shared/base/quote.h"

#include "shared/base/bytes.h"

#include <string.h>

const char *quote_windows_argument(const char *word)
{
    if (*word && !strpbrk(word, " \t\n\v\""))
        return word;
    Buffer quoted = {0};
    buffer_add_char(&quoted, '"');
    for (;; word++) {
        /* Backslashes are literal, except before a quote. */
        size_t backslashes = strspn(word, "\\");
        word += backslashes;
        if (*word == '"' || !*word)
            backslashes = 2 * backslashes + (*word == '"');
        for (; backslashes > 0; backslashes--)
            buffer_add_char(&quoted, '\\');
        if (!*word)
            break;
        buffer_add_char(&quoted, (unsigned char)*word);
    }
    buffer_add_char(&quoted, '"');
    return buffer_text(&quoted);
}

static bool is_plain(const char *word, const char *also_plain)
{
    for (const char *c = word; *c; c++)
        if (!char_is_letter(*c) && !char_is_digit(*c) && !strchr(also_plain, *c))
            return false;
    return *word != 0;
}

/* zsh takes =NAME for the path of that program, also as an item of a list. */
static bool is_plain_to_a_shell(const char *word)
{
    return is_plain(word, "._-+=/:") && *word != '=' && !str_contains(word, ":=");
}

const char *quote_posix(const char *word)
{
    return is_plain_to_a_shell(word) ? word : str_format("'%s'", str_replace(word, "'", "'\\''"));
}

const char *quote_any_shell(const char *word)
{
    /* fish reads a backslash inside single quotes as an escape, so it stands outside them. */
    Buffer quoted = {0};
    for (const char *c = word; *c; c++)
        buffer_add_text(&quoted,
                        *c == '\'' || *c == '\\' ? str_format("'\\%c'", *c) : mem_copy(c, 1));
    return is_plain_to_a_shell(word) ? word : str_format("'%s'", buffer_text(&quoted));
}

const char *quote_powershell_text(const char *text)
{
    /* PowerShell also ends a string at a typographic single quote. */
    static const char *const quotes[] = {"'", "\u2018", "\u2019", "\u201A", "\u201B"};
    for (size_t i = 0; i < COUNT_OF(quotes); i++)
        text = str_replace(text, quotes[i], str_format("%s%s", quotes[i], quotes[i]));
    return str_format("'%s'", text);
}

const char *quote_powershell(const char *word)
{
    return is_plain(word, "._-=/:\\") ? word : quote_powershell_text(word);
}

const char *url_without_password(const char *word)
{
    const char *host = str_behind(word, "://");
    const char *authority = str_until(host, "/");
    const char *sign = strrchr(authority, '@');
    return host && sign ? str_format("%s%s", str_between(word, host), host + (sign - authority) + 1)
                        : word;
}

const char *quote_all(StrList words, const char *(*quote)(const char *))
{
    StrList quoted = {0};
    FOR_EACH (const char *, word, words)
        strlist_add(&quoted, quote(*word));
    return str_join(quoted, " ");
}
