#include "wsl/change/lines.h"

#include "shared/os/files.h"
#include "wsl/change/shell_settings.h"
#include "wsl/probe/blame.h"
#include "wsl/shell/sites.h"
#include "wsl/shell/syntax.h"

#include <string.h>

static Bytes with_statement(const char *text, Statement statement, const char *replacement)
{
    return bytes_of(str_format("%.*s%s%s", (int)statement.start, text, replacement,
                               text + statement.start + strlen(statement.text)));
}

/* A comment alone may leave an `if` empty, which bash refuses. */
static const char *as_comment(const char *path, const char *text, Statement statement)
{
    int indent = (int)strspn(statement.text, " \t");
    const char *rest = str_replace(statement.text + indent, "\n", "\n# ");
    const char *comment = str_format("%.*s# %s", indent, statement.text, rest);
    if (syntax_is_valid(path, with_statement(text, statement, comment)) == SEEN_YES)
        return comment;
    return str_format("%.*strue # %s", indent, statement.text, rest);
}

/* Empty lines make up for those that went, since other edits go by line numbers. */
static const char *as_long_as(const char *edited, const char *statement)
{
    for (size_t count = str_lines(edited).count; count < str_lines(statement).count; count++)
        edited = str_format("%s\n", edited);
    return edited;
}

static Error edit_site(const Site *site, StrList items, StrList variables, Steps *steps)
{
    const char *path = site->origin.file;
    Error error = NULL;
    Step *step = steps_edit_text(steps, path, &error);
    if (!step)
        return error;
    const char *text = step->after.content.data;
    Statement statement = statement_at(text, site->origin.line);
    Unlisted edit = site_without(site, statement, items, variables);
    if (!edit.text)
        return str_format(TR("Line %lld of %s sets %s in a way that wslcuda cannot edit safely."),
                          site->origin.line, path, site->run.name);
    Bytes before = step->after.content;
    step->after.content = with_statement(text, statement,
                                         edit.is_idle ? as_comment(path, text, statement)
                                                      : as_long_as(edit.text, statement.text));
    return syntax_check_edit(path, before, step->after.content);
}

static Error mend_line_ends(const char *path, Steps *steps)
{
    Error error = NULL;
    Step *step = steps_edit_text(steps, path, &error);
    if (!step)
        return error;
    step->after.content = bytes_of(str_replace(str_or(step->after.content.data, ""), "\r\n", "\n"));
    step->description = STRLIST(TR("Each line loses its carriage return."));
    return syntax_check_edit(step->path, step->before.content, step->after.content);
}

static StrList items_to_go(Actions repairs, const char *name)
{
    StrList items = {0};
    FOR_EACH (const Action, repair, repairs)
        if (repair->kind == ACTION_UNLIST && str_eq(repair->unlist.variable, name))
            strlist_add_once(&items, repair->unlist.item);
    return items;
}

Error repair_lists(const DistroFacts *distro, Actions repairs, Steps *steps)
{
    StrList names = {0};
    Error error = NULL;
    FOR_EACH (const Action, repair, repairs) {
        if (repair->kind == ACTION_UNLIST)
            strlist_add_once(&names, repair->unlist.variable);
        else if (!error && repair->kind == ACTION_MEND_LINE_ENDS)
            error = mend_line_ends(repair->origin.file, steps);
    }
    if (error || names.count == 0)
        return error;
    Login login = new_terminal_login();
    Assignments runs = assignments_of_user(distro, is_inside_question() ? NULL : &login);
    StrList variables = distro->shell.variables;
    FOR_EACH (const char *, name, names) {
        StrList items = items_to_go(repairs, *name);
        Sites sites = sites_of(runs, *name, items, variables);
        FOR_EACH (const Site, site, sites)
            if (!error)
                error = edit_site(site, items, variables, steps);
    }
    return error;
}

Error repair_line(const Action *repair, Steps *steps)
{
    Error error = NULL;
    Step *step = steps_edit_text(steps, repair->replacement.origin.file, &error);
    const char *text = step ? str_or(step->after.content.data, "") : NULL;
    const char *start = text;
    for (long long number = 1; start && number < repair->replacement.origin.line; number++)
        start = str_behind(start, "\n");
    if (!step || str_empty(start))
        return error;
    const char *line = str_until(start, "\r\n");
    /* Two findings can name one line. */
    if (!strlist_has(str_lines(step->before.content.data), line))
        return NULL;
    step->after.content =
        with_statement(text, (Statement){.start = (size_t)(start - text), .text = line},
                       str_or(repair->replacement.line, str_format("# %s", line)));
    step->argv = repair->replacement.then;
    return NULL;
}
