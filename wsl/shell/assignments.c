#include "wsl/shell/assignments.h"

#include "shared/os/files.h"
#include "wsl/shell/statement.h"

StrList variable_items(const char *name, const char *value)
{
    if (str_eq(name, "LD_PRELOAD"))
        return str_split(value, ": ");
    if (str_eq(name, "LD_LIBRARY_PATH"))
        return str_split(value, ":;");
    if (str_eq(name, "XLA_FLAGS"))
        return str_split(value, " ");
    return str_split(value, str_eq(name, "PATH") ? ":" : "");
}

bool item_is(const char *item, const char *wanted)
{
    return str_eq(item, wanted) || (*item == '/' && file_is_same(item, wanted));
}

StrList assignment_added(const Assignment *assignment)
{
    StrList before = variable_items(assignment->name, assignment->before);
    StrList after = variable_items(assignment->name, assignment->after);
    strlist_sort(&before);
    strlist_sort(&after);
    StrList added = {0};
    size_t at = 0;
    FOR_EACH (const char *, item, after) {
        size_t first = strlist_place(before, *item);
        at = at > first ? at : first;
        if (at < before.count && str_eq(before.items[at], *item))
            at++;
        else
            strlist_add(&added, *item);
    }
    return added;
}

Origin assignment_origin(const Assignment *assignment, const char *item)
{
    /* A helper such as `add_path FOLDER` is not to blame for what its caller gave it. */
    const char *clues[] = {path_name(str_or(item, "")), assignment->name};
    for (size_t i = 0; item && i < COUNT_OF(clues); i++) {
        FOR_EACH (const Origin, frame, assignment->stack) {
            Statement statement = statement_at(file_text(frame->file), frame->line);
            if (*clues[i] && str_contains(statement.text, clues[i]))
                return (Origin){.file = frame->file, .line = statement.line};
        }
    }
    /* The work of a tool, as in `module load cuda`: the user's own line is the outermost. */
    for (size_t i = assignment->stack.count; i-- > 0;) {
        Origin frame = assignment->stack.items[i];
        if (i == 0 || !statement_loads_file(statement_at(file_text(frame.file), frame.line)))
            return frame;
    }
    return (Origin){0};
}

Origin assignments_origin(Assignments assignments, const char *name, const char *item)
{
    for (size_t i = assignments.count; i-- > 0;) {
        const Assignment *assignment = &assignments.items[i];
        StrList added =
            str_eq(assignment->name, name) ? assignment_added(assignment) : (StrList){0};
        FOR_EACH (const char *, each, added)
            if (assignment->stack.count > 0 && item_is(*each, item))
                return assignment_origin(assignment, item);
    }
    return (Origin){0};
}

long long assignment_line_in(const Assignment *assignment, const char *file)
{
    for (size_t i = assignment->stack.count; i-- > 0;)
        if (item_is(assignment->stack.items[i].file, file))
            return assignment->stack.items[i].line;
    return 0;
}
