#include "wsl/change/shell_settings.h"

#include "shared/actions/action.h"
#include "shared/base/quote.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "wsl/change/loaders.h"
#include "wsl/os/linux.h"
#include "wsl/shell/stated.h"
#include "wsl/shell/syntax.h"

Step *steps_edit_text(Steps *steps, const char *path, Error *error)
{
    Step *step = steps_edit(steps, STEP_TEXT, path, error);
    if (!step)
        return NULL;
    step->as_root = os_needs_root(path);
    if (bytes_have_zero(step->before.content))
        *error =
            str_format(TR("%s is not plain text, so no shell reads it. Save it as UTF-8."), path);
    return *error ? NULL : step;
}

Error shell_settings_merge(const Step *owned, StrList *settings, const char **heading)
{
    StrList stated = {0};
    Error error = stated_parse(owned->after.content.data, &stated);
    if (error)
        return str_format(TR("%s cannot be read. %s Delete it to start afresh."), owned->path,
                          error);
    FOR_EACH (const char *, setting, *settings) {
        const char *name = str_until(*setting, "=");
        if (str_has_control(*setting) || (str_eq(name, "CUDA_HOME") && str_contains(*setting, ":")))
            return str_format(
                TR("%s cannot go on a search path, because of a colon or control character."),
                *setting);
        bool is_list = str_eq(list_variable_separator(name), ":");
        FOR_EACH (const char *, old, stated)
            if (!is_list && str_eq(str_until(*old, "="), name))
                *old = *setting;
        strlist_add_once(&stated, *setting);
    }
    *settings = stated;
    *heading = str_format(
        "# wslcuda writes this file anew at each change, so put your own lines elsewhere.\n%s",
        stated_comment(stated));
    return NULL;
}

StrList shell_settings_expanded(StrList settings)
{
    StrList expanded = {0};
    FOR_EACH (const char *, setting, settings) {
        if (str_contains(*setting, "="))
            strlist_add(&expanded, *setting);
        if (str_starts(*setting, "CUDA_HOME="))
            strlist_add(&expanded, str_format("PATH=%s/bin", str_after(*setting, "CUDA_HOME=")));
    }
    return expanded;
}

void step_append_line(Step *step, const char *line)
{
    const char *text = str_or(step->after.content.data, "");
    const char *ending = !*text || str_ends(text, "\n") ? "" : "\n";
    /* After a backslash the line would join the one before. */
    const char *gap = str_ends(str_format("%s%s", text, ending), "\\\n") ? "\n" : "";
    step->after = (FileState){true, bytes_of(str_format("%s%s%s%s\n", text, ending, gap, line))};
}

Error steps_add_line(Steps *steps, const char *path, const char *line)
{
    Error error = NULL;
    Step *step = steps_edit_text(steps, path, &error);
    if (step && !strlist_has(str_lines(step->after.content.data), line))
        step_append_line(step, line);
    return error;
}

/* In words that mean the same to bash, zsh and fish. */
static const char *line_for_any_shell(const char *setting)
{
    const char *name = str_until(setting, "=");
    const char *value = quote_any_shell(str_behind(setting, "="));
    if (str_eq(name, "PATH"))
        return str_format("export PATH=%s:\"$PATH\"\n", value);
    if (!list_variable_separator(name))
        return str_format("export %s=%s\n", name, value);
    /* `set -u` wants the variable defined, in words that fish cannot parse. Only fish takes the two
     * backslashes in quotes for one. */
    const char *definition =
        str_format("test '\\\\' = \\\\ || eval '%s=${%s-}' # all but fish\n", name, name);
    /* An empty item would mean the current folder. */
    return str_format(
        "%stest -z \"$%s\" || export %s=%s'%s'\"$%s\"\ntest -n \"$%s\" || export %s=%s\n",
        definition, name, name, value, list_variable_separator(name), name, name, name, value);
}

Error shell_settings_for_user(Steps *steps, const char *shell, StrList settings, StrList *notes)
{
    const char *home = user_home();
    if (!folder_exists(home))
        return TR("Your home folder is not known. Set HOME.");
    Error error = NULL;
    const char *text = NULL;
    Step *owned = steps_edit_text(steps, path_join(home, OWNED_FILE), &error);
    if (!owned || (error = shell_settings_merge(owned, &settings, &text)))
        return error;
    StrList expanded = shell_settings_expanded(settings);
    FOR_EACH (const char *, setting, expanded)
        text = str_format("%s%s", text, line_for_any_shell(*setting));
    owned->after = (FileState){true, bytes_of(text)};
    error = syntax_check_edit(owned->path, owned->before.content, owned->after.content);
    return error ? error : loaders_add(steps, shell, expanded, notes);
}
