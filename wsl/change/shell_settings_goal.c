/* Measures with a real shell whether the shell settings hold. */
#include "wsl/change/shell_settings.h"

#include "shared/actions/action.h"
#include "shared/checks/software/software.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "shared/python/environment.h"
#include "shared/settings/settings.h"
#include "shared/side.h"
#include "wsl/os/linux.h"
#include "wsl/shell/stated.h"
#include "wsl/shell/syntax.h"

Login new_terminal_login(void)
{
    return login_of_user(true, settings_load(side_home()).probe_timeout);
}

static Error beaten_program(const char *folder, const char *search_path)
{
    StrList programs = PROGRAMS_PUT_ON_PATH;
    FOR_EACH (const char *, program, programs) {
        const char *own = os_find_program(*program, folder);
        const char *found = own ? os_find_program(*program, search_path) : NULL;
        if (found && !file_is_same(found, own))
            return str_format(TR("%s is %s, not %s."), *program, found, own);
    }
    return NULL;
}

/* Says how this value of its variable falls short of the setting. */
static Error shortfall(const char *setting, const char *value)
{
    const char *name = str_until(setting, "=");
    const char *wanted = str_behind(setting, "=");
    if (str_empty(value))
        return str_format(TR("%s is not set."), name);
    if (!list_variable_separator(name))
        return item_is(value, wanted) ? NULL
                                      : str_format(TR("%s is %s, not %s."), name, value, wanted);
    const char *separator = list_variable_separator(name);
    Error beaten = str_eq(name, "PATH") ? beaten_program(wanted, value) : NULL;
    if (beaten || str_contains(str_format("%s%s%s", separator, value, separator),
                               str_format("%s%s%s", separator, wanted, separator)))
        return beaten;
    return str_format(TR("%s lacks %s."), name, wanted);
}

static const char *first_missed(StrList settings, StrList variables, Error *how)
{
    StrList expanded = shell_settings_expanded(settings);
    FOR_EACH (const char *, setting, expanded)
        if ((*how = shortfall(*setting, variable_in(variables, str_until(*setting, "=")))))
            return *setting;
    return NULL;
}

static const char *cause_of(const Terminal *terminal, const char *setting, const char *owned)
{
    const Trace *trace = &terminal->trace;
    if (terminal->variables.count == 0)
        return "";
    for (size_t i = trace->assignments.count; i-- > 0;) {
        const Assignment *assignment = &trace->assignments.items[i];
        if (!str_eq(assignment->name, str_until(setting, "=")) ||
            shortfall(setting, assignment->before) || !shortfall(setting, assignment->after))
            continue;
        Origin origin = assignment_origin(assignment, NULL);
        if (origin.file)
            return str_format(TR("It is overridden in %s."), origin_text(&origin));
    }
    if (trace->files.count == 0 || trace_has_file(trace, owned))
        return "";
    for (size_t i = trace->files.count; i-- > 0;) {
        const char *file = trace->files.items[i];
        const char *text = file_text(file);
        if (str_contains(text, "# wslcuda") && syntax_is_valid(file, bytes_of(text)) == SEEN_NO)
            return str_format(TR("%s has a syntax error, at which the shell stops reading it."),
                              file);
    }
    return str_format(TR("The line that loads %s is never reached."), owned);
}

Error shell_settings_hold_for_user(StrList settings)
{
    /* A start-up file runs this very command, and the wslcuda that asked it does the measuring. */
    if (is_inside_question())
        return NULL;
    TerminalQuestion question = terminal_ask(new_terminal_login());
    Terminal terminal = terminal_await(&question);
    if (terminal.variables.count == 0)
        return str_format(TR("What a new terminal gets could not be seen. %s"), terminal.error);
    Error how = NULL;
    const char *missed = first_missed(settings, terminal.variables, &how);
    if (!missed) {
        if (terminal.error)
            print_wrapped(0, terminal.error);
        return NULL;
    }
    if (!terminal.shell)
        terminal = terminal_trace(new_terminal_login());
    const char *cause = shell_kind(terminal.shell) == SHELL_CSH
                            ? TR("Your shell is csh, which cannot read wslcuda's settings.")
                            : cause_of(&terminal, missed, path_join(user_home(), OWNED_FILE));
    return str_trim(str_format(TR("A new terminal does not get the change: %s %s"), how, cause));
}

Error shell_settings_hold_for_environment(const Environment *environment, StrList settings)
{
    Login login = new_terminal_login();
    /* This is what conda does before it loads the scripts. */
    if (environment->kind == ENV_CONDA) {
        login.variables = variables_with(login.variables, "CONDA_PREFIX", environment->root);
        login.variables = variables_with(
            login.variables, "PATH",
            str_format("%s/bin:%s", environment->root, variable_in(login.variables, "PATH")));
    }
    Terminal terminal = terminal_trace_files(login, activation_files(environment));
    if (terminal.error)
        return str_format(TR("The activation of %s does not run to its end."), environment->root);
    Error how = NULL;
    const char *missed = first_missed(settings, terminal.variables, &how);
    if (!missed)
        return NULL;
    return str_trim(
        str_format(TR("Activating %s does not bring the change: %s %s"), environment->root, how,
                   cause_of(&terminal, missed, shell_settings_file_of(environment, "sh"))));
}

typedef struct {
    const Environment *environment;
    StrList settings;
} Wanted;

static Error measure(void *context)
{
    const Wanted *wanted = context;
    return wanted->environment
               ? shell_settings_hold_for_environment(wanted->environment, wanted->settings)
               : shell_settings_hold_for_user(wanted->settings);
}

Goal shell_settings_goal(const Environment *environment, StrList settings)
{
    Wanted wanted = {environment, settings};
    return (Goal){
        .measure = measure, .context = mem_copy(&wanted, sizeof wanted), .takes_back = true};
}
