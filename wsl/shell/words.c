#include "wsl/shell/words.h"

#include "shared/base/bytes.h"
#include "shared/os/variables.h"

#include <string.h>

enum { DEEPEST = 16 };

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

/* Returns the end of the character, quotation or substitution at the start. */
static const char *past_piece(const char *text, int depth)
{
    if (*text == '\\' && text[1])
        return text + 2;
    const char *opener = *text == '$' && (text[1] == '(' || text[1] == '{') ? text + 1 : text;
    const char *kind = strchr("'\"`({", *opener);
    if (!kind || (*opener == '{' && opener == text) || depth > DEEPEST)
        return text + 1;
    char closer = *opener;
    if (closer == '(' || closer == '{')
        closer = closer == '(' ? ')' : '}';
    for (text = opener + 1; *text && *text != closer;) {
        bool is_literal = closer == '\'' || (closer == '"' && !strchr("\\$`", *text));
        text = is_literal ? text + 1 : past_piece(text, depth + 1);
    }
    return *text ? text + 1 : text;
}

Commands shell_commands(const char *line)
{
    Commands commands = {0};
    StrList *words = NULL;
    while (*(line += strspn(line, " \t")) && *line != '#') {
        if (str_starts(line, "\\\n")) {
            line += 2;
            continue;
        }
        if (strchr(";&|\n", *line)) {
            words = NULL;
            line++;
            continue;
        }
        const char *start = line;
        while (*line && !strchr(" \t;&|\n", *line))
            line = past_piece(line, 0);
        if (!words)
            words = LIST_ADD(commands);
        strlist_add(words, str_between(start, line));
    }
    return commands;
}

static const char *expand(const char *text, Scope scope, bool in_quotes, int depth);

/* Takes what stands between ${ and }. */
static const char *expand_braces(const char *inside, Scope scope, int depth)
{
    const char *rest = inside + strspn(inside, NAME_CHARACTERS);
    const char *value = scope.find(scope.context, str_between(inside, rest));
    bool is_set = *rest == ':' ? !str_empty(value) : value != NULL;
    rest += *rest == ':';
    if (*rest == '+')
        return is_set ? expand(rest + 1, scope, false, depth + 1) : "";
    if (*rest == '-' || *rest == '=')
        return is_set ? value : expand(rest + 1, scope, false, depth + 1);
    return *rest ? UNCLEAR : str_or(value, "");
}

/* Expands the piece at *cursor, and moves past it. */
static const char *expand_piece(const char **cursor, Scope scope, bool in_quotes, int depth)
{
    const char *start = *cursor;
    size_t name_length = *start == '$' ? strspn(start + 1, NAME_CHARACTERS) : 0;
    if (name_length > 0) {
        *cursor += 1 + name_length;
        return str_or(scope.find(scope.context, mem_copy(start + 1, name_length)), "");
    }
    *cursor = in_quotes && !strchr("\\$`", *start) ? start + 1 : past_piece(start, 0);
    size_t length = (size_t)(*cursor - start);
    if (length == 1 || *start == '\\')
        return mem_copy(*cursor - 1, 1);
    if (*start == '\'')
        return mem_copy(start + 1, length - 2);
    if (*start == '"')
        return expand(mem_copy(start + 1, length - 2), scope, true, depth + 1);
    return start[1] == '{' && length > 2
               ? expand_braces(mem_copy(start + 2, length - 3), scope, depth)
               : UNCLEAR;
}

static const char *expand(const char *text, Scope scope, bool in_quotes, int depth)
{
    /* A file that doubles a variable line after line must not fill the memory. */
    enum { LONGEST_VALUE = 65536 };
    Buffer result = {0};
    for (const char *start = text; *text;) {
        if (depth > DEEPEST || result.size > LONGEST_VALUE)
            return UNCLEAR;
        size_t plain = strcspn(text, "~$\\'\"`(");
        if (plain > 0) {
            buffer_add(&result, text, plain);
            text += plain;
        } else if (*text == '~' && !in_quotes && (text == start || text[-1] == ':') &&
                   strchr("/:", text[1])) {
            buffer_add_text(&result, str_or(scope.find(scope.context, "HOME"), "~"));
            text++;
        } else {
            buffer_add_text(&result, expand_piece(&text, scope, in_quotes, depth));
        }
    }
    return result.size > LONGEST_VALUE ? UNCLEAR : buffer_text(&result);
}

const char *shell_expand_in(const char *word, Scope scope)
{
    return expand(word, scope, false, 0);
}

static const char *find_in_list(void *variables, const char *name)
{
    return variable_in(*(const StrList *)variables, name);
}

const char *shell_expand(const char *word, StrList variables)
{
    return shell_expand_in(word, (Scope){find_in_list, &variables});
}
