#include "wsl/probe/terminal.h"

#include "shared/handshake/exchange.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "shared/side.h"
#include "wsl/os/linux.h"

#include <pwd.h>
#include <unistd.h>

/* Follows the shell to Windows and back, so that a start-up file that runs wslcuda.exe cannot start
 * shell after shell. */
#define NESTING_VARIABLE "WSLCUDA_ASKING_SHELL"

/* By these a start-up file knows that it runs in a window of tmux, screen or zellij. */
#define MULTIPLEXER_VARIABLES STRLIST("TMUX", "STY", "ZELLIJ")

enum { MOST_SHELLS = 4 };

const char *login_shell(void)
{
    const char *named = sudo_user() ? NULL : os_variable("SHELL");
    if (!str_empty(named))
        return named;
    const struct passwd *account = sudo_user() ? getpwnam(sudo_user()) : getpwuid(getuid());
    return str_format("%s", str_or(account ? account->pw_shell : NULL, "/bin/sh"));
}

bool is_inside_question(void)
{
    return os_variable(NESTING_VARIABLE);
}

/* Any other variable may be a start-up file's note that it has run already. */
static bool comes_with_terminal(const char *name)
{
    StrList starts = STRLIST("WSL", "WT_", "LC_", "XDG_", "SSH_", "TERM", "LANG");
    FOR_EACH (const char *, start, starts)
        if (str_starts(name, *start))
            return true;
    StrList shared = str_split(os_variable("WSLENV"), ":");
    FOR_EACH (const char *, item, shared)
        if (str_eq(str_until(*item, "/"), name))
            return !strlist_has(JUDGED_VARIABLES, name);
    if (str_eq(name, "ZDOTDIR"))
        return !file_exists(path_join(user_home(), ".zshenv"));
    return str_ends(str_lower(name), "_proxy") ||
           strlist_has(STRLIST("HOME", "USER", "LOGNAME", "SHELL", "DISPLAY", "WAYLAND_DISPLAY"),
                       name);
}

Login login_of_user(bool afresh, int timeout_seconds)
{
    StrList present = os_variables();
    StrList variables = {0};
    FOR_EACH (const char *, variable, present)
        if (!afresh || comes_with_terminal(str_until(*variable, "=")))
            strlist_add(&variables, *variable);
    if (afresh)
        variables = variables_with(variables, "PATH", SYSTEM_PATH ":" WSL_LIB);
    if (sudo_user()) {
        variables = variables_with(variables, "HOME", user_home());
        variables = variables_with(variables, "USER", sudo_user());
        variables = variables_with(variables, "LOGNAME", sudo_user());
        variables = variables_with(variables, "SHELL", login_shell());
    }
    return (Login){login_shell(), variables, os_monotonic_ms() + timeout_seconds * 1000LL};
}

static const char *home_of(const Login *login)
{
    const char *home = variable_in(login->variables, "HOME");
    return !str_empty(home) && folder_exists(home) ? home : "/";
}

static Task start(const Login *login, StrList words)
{
    /* `if test -t 1; then exec zsh; fi` is how many people choose their shell in WSL. */
    OsCommand command = {.argv = words,
                         .user = sudo_user(),
                         .folder = home_of(login),
                         .environment = variables_as_changes(login->variables),
                         .prints_to_terminal = true};
    strlist_extend(&command.environment,
                   exchange_share_variable(STRLIST(HOME_VARIABLE), NESTING_VARIABLE, "1", ""));
    return task_start(&command, login->deadline - os_monotonic_ms());
}

static Error no_answer(const char *shell, const Task *task)
{
    if (!task->process)
        return str_format(TR("Your login shell %s cannot be started: %s."), shell,
                          task->start.text);
    return str_format(task->timed_out
                          ? TR("Your login shell %s did not answer in time; the setting "
                               "wslcuda.probeTimeout gives it longer.")
                          : TR("Your login shell %s ended without an answer."),
                      shell);
}

static ShellAnswer finish(const Login *login, Task *task, const char *mark, Terminal *terminal)
{
    task_finish(task);
    ShellAnswer answer = answer_read(task->state.output, mark, home_of(login), &terminal->trace);
    terminal->error = answer.variables.count > 0 ? NULL : no_answer(login->shell, task);
    if (answer.variables.count > 0)
        terminal->variables = answer.variables;
    return answer;
}

TerminalQuestion terminal_ask(Login login)
{
    const char *mark = random_id();
    return (TerminalQuestion){login, mark, start(&login, question_plain(login.shell, true, mark))};
}

Terminal terminal_await(TerminalQuestion *question)
{
    Terminal terminal = {0};
    finish(&question->login, &question->task, question->mark, &terminal);
    return terminal.error && question->task.state.ended ? terminal_trace(question->login)
                                                        : terminal;
}

/* Moves on to the program that `exec` names. Returns whether that is a shell that can be asked. */
static bool follow(const ShellAnswer *answer, Login *login, Terminal *terminal)
{
    const char *program = NULL;
    bool is_bare = true;
    terminal->is_login = false;
    FOR_EACH (const char *, word, answer->handover) {
        if (str_eq(*word, "-l") || str_eq(*word, "--login") || str_eq(*word, "-il") ||
            str_eq(*word, "-li"))
            terminal->is_login = true;
        else if (program)
            is_bare &= str_eq(*word, "-i");
        else if (str_contains(*word, "="))
            terminal->variables =
                variables_with(terminal->variables, str_until(*word, "="), str_behind(*word, "="));
        else if (**word != '-' && !str_eq(path_name(*word), "env"))
            program = *word;
    }
    program = str_or(program, "?");
    const char *path = str_contains(program, "/")
                           ? NULL
                           : os_find_program(program, linux_search_path(terminal->variables));
    login->shell = terminal->shell = str_or(path, program);
    login->variables = terminal->variables;
    terminal->handover = answer->handover_origin;
    terminal->error = str_format(
        TR("Your start-up files hand over to %s, whose own settings cannot be asked for."),
        program);
    return is_bare && shell_kind(program) != SHELL_UNKNOWN;
}

static bool is_multiplexer(const char *program)
{
    return strlist_has(STRLIST("tmux", "screen", "zellij", "byobu"),
                       str_until(path_name(program), "-"));
}

static StrList with_multiplexer(StrList variables, const char *value)
{
    StrList names = MULTIPLEXER_VARIABLES;
    FOR_EACH (const char *, name, names)
        variables = variables_with(variables, *name, value);
    return variables;
}

Terminal terminal_trace(Login login)
{
    Terminal terminal = {.shell = login.shell, .is_login = true};
    const char *first_shell = login.shell;
    bool is_in_window = false;
    for (int count = 0; count < MOST_SHELLS; count++) {
        const char *mark = random_id();
        Task task = start(&login, question_traced(login.shell, terminal.is_login, mark));
        ShellAnswer answer = finish(&login, &task, mark, &terminal);
        if (!task.state.ended || (!terminal.error && answer.handover.count == 0))
            break;
        bool has_just_ended = terminal.error;
        if (!has_just_ended && follow(&answer, &login, &terminal))
            continue;
        /* A shell that just ends may have run `tmux && exit`, or fish's exec, which is not seen. */
        if (is_in_window || !(has_just_ended || is_multiplexer(terminal.shell)))
            break;
        is_in_window = true;
        login.variables = with_multiplexer(login.variables, "0");
        if (!has_just_ended) {
            login.shell = terminal.shell =
                str_or(variable_in(login.variables, "SHELL"), first_shell);
            terminal.is_login = true;
        }
    }
    if (is_in_window)
        terminal.variables = with_multiplexer(terminal.variables, NULL);
    return terminal;
}

Terminal terminal_trace_files(Login login, StrList files)
{
    login.shell = str_or(os_find_program("bash", SYSTEM_PATH), "/bin/bash");
    Terminal terminal = {.shell = login.shell};
    const char *mark = random_id();
    Task task = start(&login, question_of_files(login.shell, files, mark));
    finish(&login, &task, mark, &terminal);
    return terminal;
}
