/* What a new terminal gets. Its shell is started with no input, and killed at a deadline. */
#pragma once

#include "shared/os/task.h"
#include "wsl/shell/trace.h"

typedef struct {
    const char *shell;
    StrList variables;  /* Exactly those that it starts with. */
    long long deadline; /* For all the shells of one question, by os_monotonic_ms. */
} Login;

const char *login_shell(void);

/* The user's own. `afresh` leaves out all that the present terminal has set. */
Login login_of_user(bool afresh, int timeout_seconds);

/* Whether this process was itself started by a shell that wslcuda is asking. It must ask none. */
bool is_inside_question(void);

typedef struct {
    StrList variables; /* None without an answer. */
    Error error;       /* Why there are none, or why they may not be the last word. */
    /* Only after a trace: */
    const char *shell; /* The program that the user ends up typing into. */
    bool is_login;
    Origin handover; /* The `exec` that starts it, if it is not the login shell. */
    Trace trace;
} Terminal;

typedef struct {
    Login login;
    const char *mark;
    Task task;
} TerminalQuestion;

/* These two ask for the variables alone, and trace only a shell that ends before it answers. */
TerminalQuestion terminal_ask(Login login);
Terminal terminal_await(TerminalQuestion *question);

/* Also asks which lines ran. It follows `exec` into another shell, and into tmux and its like,
 * which it never starts. */
Terminal terminal_trace(Login login);

/* The same for these files alone, in a bash that has read nothing else. */
Terminal terminal_trace_files(Login login, StrList files);
