#include "wsl/change/loaders.h"

#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "wsl/change/shell_settings.h"
#include "wsl/os/linux.h"
#include "wsl/shell/sites.h"
#include "wsl/shell/stated.h"
#include "wsl/shell/syntax.h"

typedef struct {
    Steps *steps;
    const char *home;
    Terminal terminal;
    Assignments rivals; /* They would override a setting that came before them. */
} Placing;

static bool brings_program(const Assignment *assignment)
{
    StrList added = assignment_added(assignment);
    StrList programs = PROGRAMS_PUT_ON_PATH;
    FOR_EACH (const char *, program, programs)
        if (os_find_program(*program, str_join(added, ":")))
            return true;
    return false;
}

static bool is_rival(const Assignment *assignment, const char *setting)
{
    const char *value = str_after(str_after(setting, assignment->name), "=");
    if (!value)
        return false;
    if (!str_eq(assignment->name, "PATH"))
        return !str_eq(assignment->after, value);
    Assignment reversed = {
        .name = "PATH", .before = assignment->after, .after = assignment->before};
    return brings_program(assignment) || assignment_added(&reversed).count > 0;
}

static void find_rivals(Placing *placing, StrList settings)
{
    FOR_EACH (const Assignment, assignment, placing->terminal.trace.assignments) {
        if (assignment_line_in(assignment, path_join(placing->home, OWNED_FILE)))
            continue;
        FOR_EACH (const char *, setting, settings)
            if (is_rival(assignment, *setting))
                *LIST_ADD(placing->rivals) = *assignment;
    }
}

static const char *loader_for(const char *path)
{
    return str_format("test ! -r ~/" OWNED_FILE " || %s ~/" OWNED_FILE " # wslcuda",
                      str_ends(path, ".fish") ? "source" : ".");
}

/* Returns 0 if the text lacks it. */
static long long last_line_number(const char *text, const char *line)
{
    StrList lines = str_lines(text);
    size_t number = lines.count;
    while (number > 0 && !str_eq(lines.items[number - 1], line))
        number--;
    return (long long)number;
}

static Error check_syntax(Steps *steps, const char *path)
{
    Error error = NULL;
    const Step *step = steps_edit_text(steps, path, &error);
    return step ? syntax_check_edit(path, step->before.content, step->after.content) : error;
}

Error loader_put_last(Steps *steps, const char *path, const char *line)
{
    Error error = NULL;
    Step *step = steps_edit_text(steps, path, &error);
    if (!step)
        return error;
    const char *text = str_or(step->after.content.data, "");
    Statement old = statement_at(text, last_line_number(text, line));
    const char *rest = str_eq(old.text, line) ? str_behind(text + old.start, "\n") : NULL;
    if (rest && *str_trim(rest)) {
        Bytes without = bytes_of(str_format("%.*s%s", (int)old.start, text, rest));
        /* The user may have wrapped it in an `if`, which must not be left empty. */
        if (syntax_is_valid(path, without) != SEEN_NO)
            step->after.content = without;
        step_append_line(step, line);
    } else if (!old.text) {
        step_append_line(step, line);
    }
    return check_syntax(steps, path);
}

static Error add_loader(const Placing *placing, const char *path)
{
    long long present = last_line_number(file_text(path), loader_for(path));
    bool is_in_place = present > 0;
    FOR_EACH (const Assignment, rival, placing->rivals)
        is_in_place &= assignment_line_in(rival, path) < present;
    return is_in_place ? NULL : loader_put_last(placing->steps, path, loader_for(path));
}

/* For a program that reads none of the files in which wslcuda could follow it. */
static Error add_loader_before_handover(const Placing *placing)
{
    Origin handover = placing->terminal.handover;
    const char *line = loader_for(handover.file);
    Error error = NULL;
    Step *step = steps_edit_text(placing->steps, handover.file, &error);
    if (!step)
        return error;
    const char *text = str_or(step->after.content.data, "");
    Statement exec = statement_at(text, handover.line);
    if (!exec.text || str_eq(statement_at(text, exec.line - 1).text, line))
        return NULL;
    step->after.content =
        bytes_of(str_format("%.*s%s\n%s", (int)exec.start, text, line, text + exec.start));
    return check_syntax(placing->steps, handover.file);
}

static bool is_read_only(const char *path)
{
    return file_exists(path) && (os_needs_root(path) || is_write_protected(path));
}

static const char *folder_from(const Placing *placing, const char *variable, const char *usual)
{
    return str_or(variable_in(placing->terminal.variables, variable),
                  str_or(os_variable(variable), usual));
}

/* What the shell reads in every terminal. */
static const char *interactive_file(const Placing *placing, ShellKind kind)
{
    const char *home = placing->home;
    if (kind == SHELL_ZSH)
        return path_join(folder_from(placing, "ZDOTDIR", home), ".zshrc");
    if (kind == SHELL_FISH)
        return path_join(folder_from(placing, "XDG_CONFIG_HOME", path_join(home, ".config")),
                         "fish/config.fish");
    return kind == SHELL_BASH ? path_join(home, ".bashrc") : NULL;
}

/* What it reads last at a login, which is what WSL opens. */
static const char *login_file(const Placing *placing, ShellKind kind)
{
    const char *profile = path_join(placing->home, ".profile");
    if (kind == SHELL_ZSH)
        return path_join(folder_from(placing, "ZDOTDIR", placing->home), ".zlogin");
    if (kind == SHELL_BASH)
        return str_or(first_existing(placing->home, STRLIST(".bash_profile", ".bash_login")),
                      profile);
    return kind == SHELL_POSIX ? profile : NULL;
}

static bool needs_login_file(const Placing *placing, const char *interactive, const char *login)
{
    if (!interactive || is_read_only(interactive))
        return true;
    FOR_EACH (const Assignment, rival, placing->rivals) {
        /* The login file may load the other, or only call a function of it. */
        Statement cause = statement_at(file_text(login), assignment_line_in(rival, login));
        if (cause.text && !(assignment_line_in(rival, interactive) && statement_loads_file(cause)))
            return true;
    }
    /* bash reads .bashrc at a login only if the login file says so. */
    if (!str_ends(interactive, ".bashrc"))
        return false;
    if (placing->terminal.variables.count == 0 || !file_exists(interactive))
        return !str_contains(file_text(login), ".bashrc");
    return !trace_has_file(&placing->terminal.trace, interactive);
}

static Error add_for_own_shell(const Placing *placing, ShellKind kind)
{
    const char *interactive = interactive_file(placing, kind);
    const char *login = placing->terminal.is_login ? login_file(placing, kind) : NULL;
    if (!interactive && !login)
        return placing->terminal.handover.file ? add_loader_before_handover(placing) : NULL;
    Error error = NULL;
    if (interactive && (!login || !is_read_only(interactive)))
        error = add_loader(placing, interactive);
    if (!error && login && needs_login_file(placing, interactive, login))
        error = add_loader(placing, login);
    return error;
}

/* A courtesy, for which no change is given up. */
static Error add_for_other_shell(const Placing *placing, ShellKind kind, StrList *notes)
{
    const char *path = interactive_file(placing, kind);
    Bytes content = {0};
    OsResult result = file_read(path, FILE_LIMIT, &content);
    if (result.code == OS_NOT_FOUND || last_line_number(content.data, loader_for(path)))
        return NULL;
    if (result.code == OS_FAILED || result.code == OS_IN_USE)
        return cannot_read(path, result);
    if (!result.code && !bytes_have_zero(content) && !is_read_only(path)) {
        Error error = steps_add_line(placing->steps, path, loader_for(path));
        return error ? error : check_syntax(placing->steps, path);
    }
    strlist_add(notes,
                str_format(TR("%s cannot be changed, and stays as it is. For the settings in "
                              "that shell too, give it this line: %s"),
                           path, loader_for(path)));
    return NULL;
}

Error loaders_add(Steps *steps, const char *shell, StrList settings, StrList *notes)
{
    Placing placing = {steps, user_home(), {.shell = shell, .is_login = true}, {0}};
    if (!is_inside_question())
        placing.terminal = terminal_trace(new_terminal_login());
    find_rivals(&placing, settings);
    ShellKind own = shell_kind(placing.terminal.shell);
    Error error = add_for_own_shell(&placing, own);
    static const ShellKind kinds[] = {SHELL_BASH, SHELL_ZSH, SHELL_FISH};
    for (size_t i = 0; i < COUNT_OF(kinds) && !error; i++)
        if (kinds[i] != own)
            error = add_for_other_shell(&placing, kinds[i], notes);
    return error;
}
