#include "wsl/shell/statement.h"

#include "wsl/shell/words.h"

#include <string.h>

static bool goes_on(const char *line, const char *end)
{
    if (line[strspn(line, " \t")] == '#' || end == line)
        return false;
    if (end[-1] == '\\')
        return true;
    while (end > line && char_is_blank(end[-1]))
        end--;
    return end - line >= 2 && end[-1] == end[-2] && strchr("&|", end[-1]);
}

Statement statement_at(const char *text, long long line)
{
    Statement statement = {.line = 1};
    const char *at = text;
    for (long long number = 1; line > 0 && !str_empty(at); number++) {
        const char *end = at + strcspn(at, "\n");
        const char *next = *end ? end + 1 : end;
        bool is_last = !*next || !goes_on(at, end);
        if (is_last && number >= line) {
            statement.text =
                str_between(text + statement.start, end - (end > at && end[-1] == '\r'));
            return statement;
        }
        if (is_last)
            statement = (Statement){number + 1, (size_t)(next - text), NULL};
        at = next;
    }
    return (Statement){0};
}

bool statement_loads_file(Statement statement)
{
    Commands commands = shell_commands(str_or(statement.text, ""));
    FOR_EACH (const StrList, words, commands)
        if (strlist_has(*words, ".") || strlist_has(*words, "\\.") || strlist_has(*words, "source"))
            return true;
    return false;
}
