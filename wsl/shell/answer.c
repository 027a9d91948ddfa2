/* A record is MARK:KIND and then its fields, each ended by a zero byte:
 *     set NAME VALUE STACK     a command that names the variable has run
 *     became NAME VALUE STACK  it has changed in some other way
 *     file PATH
 *     exec STACK COUNT WORD...
 * A stack has one FILE:LINE a line. The variables follow last, between MARK:begin and MARK:end. */
#include "wsl/shell/trace.h"

#include "shared/os/files.h"

#include <string.h>

/* Of the names in the scripts, which `set -a` would export. */
#define OWN_PREFIX "__wc_"

typedef struct {
    Bytes rest;
    const char *home;
    Trace *trace;
} Reader;

static const char *take_field(Reader *reader)
{
    size_t length = strnlen(reader->rest.data, reader->rest.size);
    const char *field = mem_copy(reader->rest.data, length);
    reader->rest =
        bytes_slice(reader->rest, length + (length < reader->rest.size), reader->rest.size);
    return field;
}

/* A shell starts in the home, and fish shortens it to ~. */
static const char *full_path(const Reader *reader, const char *file)
{
    if (*file == '/')
        return file;
    return path_join(reader->home,
                     str_or(str_after(file, "~/"), str_or(str_after(file, "./"), file)));
}

static Origins take_stack(Reader *reader)
{
    enum { DEEPEST = 32 };
    Origins stack = {0};
    StrList frames = str_split(take_field(reader), "\n");
    FOR_EACH (const char *, frame, frames) {
        const char *colon = strrchr(*frame, ':');
        Origin origin = {0};
        if (!colon || !str_to_number(colon + 1, &origin.line) || stack.count == DEEPEST)
            continue;
        origin.file = full_path(reader, str_between(*frame, colon));
        /* Not the pipe of `source <(command)`, which here would be one of wslcuda's own. */
        if (!str_starts(origin.file, "/dev/") && !str_starts(origin.file, "/proc/") &&
            file_size(origin.file) > 0)
            *LIST_ADD(stack) = origin;
    }
    return stack;
}

static Assignment *last_of(const Trace *trace, const char *name)
{
    for (size_t i = trace->assignments.count; i-- > 0;)
        if (str_eq(trace->assignments.items[i].name, name))
            return &trace->assignments.items[i];
    return NULL;
}

static void take_assignment(Reader *reader, bool is_named)
{
    enum { MOST_ASSIGNMENTS = 5000 };
    Assignment assignment = {.name = take_field(reader)};
    assignment.after = take_field(reader);
    assignment.stack = take_stack(reader);
    if (!strlist_has(JUDGED_VARIABLES, assignment.name) ||
        reader->trace->assignments.count == MOST_ASSIGNMENTS)
        return;
    Assignment *last = last_of(reader->trace, assignment.name);
    assignment.before = last ? last->after : "";
    /* A function that made the variable local has returned. */
    if (!is_named && last && str_eq(last->before, assignment.after))
        last->after = last->before;
    else if (is_named || !str_eq(assignment.before, assignment.after))
        *LIST_ADD(reader->trace->assignments) = assignment;
}

static void take_handover(Reader *reader, ShellAnswer *answer)
{
    Origins stack = take_stack(reader);
    answer->handover_origin = stack.count > 0 ? stack.items[0] : (Origin){0};
    long long count = 0;
    str_to_number(take_field(reader), &count);
    for (answer->handover = (StrList){0}; count > 0 && reader->rest.size > 0; count--)
        strlist_add(&answer->handover, take_field(reader));
}

static StrList variables_between_marks(Bytes output, const char *mark)
{
    const char *begin = str_format("%s:begin\n", mark);
    size_t start = bytes_find(output, 0, begin) + strlen(begin);
    size_t end = bytes_find(output, start, str_format("%s:end\n", mark));
    Reader reader = {.rest = end < output.size ? bytes_slice(output, start, end) : (Bytes){0}};
    StrList variables = {0};
    while (reader.rest.size > 0) {
        const char *variable = take_field(&reader);
        if (!str_starts(variable, OWN_PREFIX))
            strlist_add(&variables, variable);
    }
    return variables;
}

ShellAnswer answer_read(Bytes output, const char *mark, const char *home, Trace *trace)
{
    ShellAnswer answer = {.variables = variables_between_marks(output, mark)};
    Reader reader = {output, home, trace};
    size_t at = 0;
    while ((at = bytes_find(reader.rest, 0, mark)) < reader.rest.size) {
        reader.rest = bytes_slice(reader.rest, at + strlen(mark), reader.rest.size);
        const char *kind = take_field(&reader);
        if (str_eq(kind, ":set") || str_eq(kind, ":became"))
            take_assignment(&reader, str_eq(kind, ":set"));
        else if (str_eq(kind, ":file"))
            strlist_add(&trace->files, full_path(&reader, take_field(&reader)));
        else if (str_eq(kind, ":exec"))
            take_handover(&reader, &answer);
    }
    return answer;
}

bool trace_has_file(const Trace *trace, const char *path)
{
    FOR_EACH (const char *, file, trace->files)
        if (item_is(*file, path))
            return true;
    return false;
}
