#include "change/setup.h"

#include "base/quote.h"
#include "os/console.h"
#include "os/files.h"
#include "os/linux.h"
#include "probe/probes.h"

#define SETTINGS_MARK "# wslcuda settings: "
#define OWNED_FILE ".config/wslcuda/shell.sh"

enum { SETUP_FORMAT = 1 };

typedef struct {
    StrList settings;
} Stated;

static const Schema stated_schema = SCHEMA(Stated, TEXTS_FIELD(Stated, settings));

Step *steps_edit_text(Steps *steps, const char *path, Error *error)
{
    Step *step = steps_edit(steps, STEP_TEXT, path, error);
    if (!step)
        return NULL;
    step->as_root = needs_root(path);
    if (bytes_have_zero(step->before.content))
        *error =
            str_format(TR("%s is not plain text, so no shell reads it. Save it as UTF-8."), path);
    return *error ? NULL : step;
}

const char *setup_separator(const char *name)
{
    if (str_eq(name, "XLA_FLAGS"))
        return " ";
    return str_eq(name, "PATH") || str_eq(name, "LD_LIBRARY_PATH") ? ":" : NULL;
}

Error setup_parse(const char *text, StrList *settings)
{
    Stated stated = {0};
    const char *json = str_behind(text, SETTINGS_MARK);
    Error error = json ? schema_parse_stored(&stated_schema, SETUP_FORMAT,
                                             bytes_of(str_until(json, "\n")), &stated)
                       : NULL;
    *settings = error ? (StrList){0} : stated.settings;
    return error;
}

Error setup_merge(const Step *owned, StrList *settings, const char **heading)
{
    Stated stated = {0};
    Error error = setup_parse(owned->after.content.data, &stated.settings);
    if (error)
        return str_format(TR("%s cannot be read. %s Delete it to start afresh."), owned->path,
                          error);
    FOR_EACH (const char *, setting, *settings) {
        const char *name = str_until(*setting, "=");
        if (str_has_control(*setting) || (str_eq(name, "CUDA_HOME") && str_contains(*setting, ":")))
            return str_format(
                TR("%s cannot go on a search path, because of a colon or control character."),
                *setting);
        bool is_list = str_eq(setup_separator(name), ":");
        FOR_EACH (const char *, old, stated.settings)
            if (!is_list && str_eq(str_until(*old, "="), name))
                *old = *setting;
        strlist_add_once(&stated.settings, *setting);
    }
    *settings = stated.settings;
    StrList lines =
        str_split(json_render(schema_write_stored(&stated_schema, SETUP_FORMAT, &stated)), "\n");
    FOR_EACH (const char *, line, lines)
        *line = str_trim(*line);
    *heading = str_format("# wslcuda writes this file anew at each change, so put your own lines "
                          "elsewhere.\n" SETTINGS_MARK "%s\n",
                          str_join(lines, ""));
    return NULL;
}

StrList setup_expanded(StrList settings)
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

Error setup_add_line(Steps *steps, const char *path, const char *line)
{
    Error error = NULL;
    Step *step = steps_edit_text(steps, path, &error);
    const char *text = step ? str_or(step->after.content.data, "") : NULL;
    if (!step || strlist_has(str_lines(text), line))
        return error;
    const char *ending = !*text || str_ends(text, "\n") ? "" : "\n";
    /* After a backslash the line would join the one before. */
    const char *gap = str_ends(str_format("%s%s", text, ending), "\\\n") ? "\n" : "";
    step->after = (FileState){true, bytes_of(str_format("%s%s%s%s\n", text, ending, gap, line))};
    return NULL;
}

/* In words that mean the same to bash, zsh and fish. */
static const char *line_for_any_shell(const char *setting)
{
    const char *name = str_until(setting, "=");
    const char *value = quote_any_shell(str_behind(setting, "="));
    if (str_eq(name, "PATH"))
        return str_format("export PATH=%s:\"$PATH\"\n", value);
    if (!setup_separator(name))
        return str_format("export %s=%s\n", name, value);
    /* An empty item would mean the current folder. */
    return str_format(
        "test -z \"$%s\" || export %s=%s'%s'\"$%s\"\ntest -n \"$%s\" || export %s=%s\n", name, name,
        value, setup_separator(name), name, name, name, value);
}

/* WSL opens login shells, and those read .bashrc only if their own file says so. */
static const char *login_file_without_bashrc(const char *home)
{
    const char *login = first_existing(home, STRLIST(".bash_profile", ".bash_login", ".profile"));
    return login && str_contains(file_text(login), ".bashrc")
               ? NULL
               : str_or(login, path_join(home, ".profile"));
}

static Error add_loaders(Steps *steps, const char *shell, const char *home)
{
    const char *fish = path_join(str_or(os_variable("XDG_CONFIG_HOME"), path_join(home, ".config")),
                                 "fish/config.fish");
    const char *zsh = path_join(str_or(os_variable("ZDOTDIR"), home), ".zshrc");
    bool uses_bash = !str_ends(shell, "fish") && !str_ends(shell, "zsh");
    const char *files[] = {
        uses_bash || file_exists(path_join(home, ".bashrc")) ? path_join(home, ".bashrc") : NULL,
        uses_bash ? login_file_without_bashrc(home) : NULL,
        str_ends(shell, "zsh") || file_exists(zsh) ? zsh : NULL,
        str_ends(shell, "fish") || file_exists(fish) ? fish : NULL};
    Error error = NULL;
    for (size_t i = 0; i < COUNT_OF(files) && !error; i++)
        if (files[i])
            error = setup_add_line(steps, files[i],
                                   str_format("test ! -r ~/" OWNED_FILE " || %s ~/" OWNED_FILE
                                              " # wslcuda",
                                              files[i] == fish ? "source" : "."));
    if (str_ends(shell, "csh"))
        print_folded(0, TR("Your login shell is csh, which cannot read these settings. They apply "
                           "in bash, zsh and fish."));
    return error;
}

Error setup_for_user(Steps *steps, const char *shell, StrList settings)
{
    const char *home = user_home();
    if (!folder_exists(home))
        return TR("Your home folder is not known. Set HOME.");
    Error error = NULL;
    const char *text = NULL;
    Step *owned = steps_edit_text(steps, path_join(home, OWNED_FILE), &error);
    if (!owned || (error = setup_merge(owned, &settings, &text)))
        return error;
    StrList expanded = setup_expanded(settings);
    FOR_EACH (const char *, setting, expanded)
        text = str_format("%s%s", text, line_for_any_shell(*setting));
    owned->after = (FileState){true, bytes_of(text)};
    return add_loaders(steps, shell, home);
}
