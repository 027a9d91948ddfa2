#include "wsl/shell/script.h"

#include "shared/os/files.h"
#include "wsl/shell/trace.h"
#include "wsl/shell/words.h"

#include <string.h>

/* A larger file that a start-up file loads is a program of its own, such as nvm. */
enum { MOST_FILES = 64, LARGEST_LOADED_FILE = 32768 };

enum { MOST_ASSIGNMENTS = 50000, MOST_EXPANDED_BYTES = 8 << 20 };

static const char *find_variable(void *context, const char *name)
{
    ScriptReading *reading = context;
    size_t position = index_find(&reading->positions, name);
    if (position == INDEX_NONE)
        return NULL;
    const char *value = reading->variables.items[position] + strlen(name) + strlen("=");
    if (reading->expanded_bytes <= MOST_EXPANDED_BYTES)
        reading->expanded_bytes += strlen(value);
    reading->is_cut_short |= reading->expanded_bytes > MOST_EXPANDED_BYTES;
    return reading->expanded_bytes > MOST_EXPANDED_BYTES ? UNCLEAR : value;
}

static const char *expanded(ScriptReading *reading, const char *word)
{
    return shell_expand_in(word, (Scope){find_variable, reading});
}

/* The list is changed in place from here on, so it must be the reading's own. */
static void index_variables(ScriptReading *reading)
{
    StrList given = reading->variables;
    reading->variables = (StrList){0};
    FOR_EACH (const char *, variable, given) {
        const char *name = str_until(*variable, "=");
        if (strchr(*variable, '=') && index_find(&reading->positions, name) == INDEX_NONE)
            index_put(&reading->positions, name, reading->variables.count);
        strlist_add(&reading->variables, *variable);
    }
}

static void assign(ScriptReading *reading, Origin origin, const char *name, const char *word)
{
    if (reading->assigned == MOST_ASSIGNMENTS) {
        reading->is_cut_short = true;
        return;
    }
    reading->assigned++;
    const char *value = expanded(reading, word);
    if (strlist_has(JUDGED_VARIABLES, name)) {
        Assignment *assignment = LIST_ADD(reading->assignments);
        const char *before = str_contains(word, name) ? find_variable(reading, name) : NULL;
        *assignment = (Assignment){.name = name, .before = str_or(before, ""), .after = value};
        *LIST_ADD(assignment->stack) = origin;
    }
    size_t position = index_find(&reading->positions, name);
    if (position == INDEX_NONE)
        index_put(&reading->positions, name, reading->variables.count);
    *(position == INDEX_NONE ? LIST_ADD(reading->variables) : &reading->variables.items[position]) =
        str_format("%s=%s", name, value);
}

static bool is_assignment(const char *word)
{
    const char *end = word;
    while (char_is_letter(*end) || *end == '_' || (end > word && char_is_digit(*end)))
        end++;
    return end > word && *end == '=';
}

static StrList without_first(StrList words)
{
    return (StrList){words.items + 1, words.count - 1};
}

static StrList operands_of(StrList words)
{
    do
        words = without_first(words);
    while (words.count > 0 && *words.items[0] == '-');
    return words;
}

static void assign_each(ScriptReading *reading, Origin origin, StrList words)
{
    FOR_EACH (const char *, word, words)
        if (is_assignment(*word))
            assign(reading, origin, str_until(*word, "="), str_behind(*word, "="));
}

static void load(ScriptReading *reading, const char *path)
{
    OsFileInfo info;
    if (*path == '/' && os_file_info(path, &info).code == OS_OK &&
        info.size <= LARGEST_LOADED_FILE && !str_contains(path, "completion"))
        script_read(reading, path);
}

static bool is_one_of(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = length > 0 ? strstr(words, word) : NULL; at; at = strstr(at + 1, word))
        if (at > words && at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static void follow(ScriptReading *reading, Origin origin, StrList words)
{
    while (words.count > 1 && is_one_of(words.items[0], " then else do { "))
        words = without_first(words);
    const char *verb = words.items[0];
    StrList operands = operands_of(words);
    /* In front of a command, an assignment holds for that command alone. */
    if (is_assignment(verb) && is_assignment(words.items[words.count - 1]))
        assign_each(reading, origin, words);
    else if (operands.count == 0)
        return;
    else if (is_one_of(verb, " export declare typeset "))
        assign_each(reading, origin, operands);
    else if (str_eq(verb, "setenv") && operands.count > 1)
        assign(reading, origin, operands.items[0], operands.items[1]);
    else if (is_one_of(verb, " source . \\. "))
        load(reading, expanded(reading, operands.items[0]));
}

static bool opens_function(const char *line)
{
    const char *head = str_trim(str_until(line, "{#"));
    return !char_is_blank(*line) && !str_contains(line, "}") && !str_contains(head, "=") &&
           (str_ends(head, "()") || str_starts(head, "function "));
}

void script_read(ScriptReading *reading, const char *path)
{
    OsFileInfo info;
    if (strlist_has(reading->files, path) || os_file_info(path, &info).code || info.size == 0)
        return;
    reading->is_cut_short |= reading->files.count == MOST_FILES || info.size > FILE_LIMIT;
    if (reading->files.count == MOST_FILES || reading->assigned == MOST_ASSIGNMENTS)
        return;
    if (reading->files.count == 0)
        index_variables(reading);
    strlist_add(&reading->files, path);
    StrList lines = str_lines(file_text(path));
    bool in_function = false;
    for (size_t i = 0; i < lines.count; i++) {
        Origin origin = {.file = path, .line = (long long)i + 1};
        Buffer joined = {0};
        for (; str_ends(lines.items[i], "\\") && i + 1 < lines.count; i++)
            buffer_add(&joined, lines.items[i], strlen(lines.items[i]) - 1);
        buffer_add_text(&joined, lines.items[i]);
        const char *line = buffer_text(&joined);
        if (in_function || opens_function(line)) {
            in_function = *line != '}';
            continue;
        }
        Commands commands = shell_commands(line);
        FOR_EACH (const StrList, words, commands)
            follow(reading, origin, *words);
    }
}

static void add_each_in(StrList *files, const char *folder, const char *ending)
{
    StrList names = folder_names(folder);
    FOR_EACH (const char *, name, names)
        if (str_ends(*name, ending) && !str_contains(*name, "completion"))
            strlist_add(files, path_join(folder, *name));
}

static void add_all(StrList *files, const char *folder, StrList names)
{
    FOR_EACH (const char *, name, names)
        strlist_add(files, path_join(folder, *name));
}

StrList untraceable_files(const char *shell, const char *home)
{
    StrList files = STRLIST("/etc/environment");
    if (shell_kind(shell) == SHELL_CSH) {
        add_each_in(&files, "/etc/profile.d", ".csh");
        add_all(&files, home, STRLIST(".cshrc", ".tcshrc", ".login"));
    } else if (!shell_can_trace(shell_kind(shell))) {
        add_each_in(&files, "/etc/profile.d", ".sh");
        strlist_extend(&files, STRLIST("/etc/profile", path_join(home, ".profile")));
    }
    return files;
}
