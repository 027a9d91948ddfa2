/* What wslcuda asks a real shell, and how the answer is read. The shell itself watches the judged
 * variables and reports only those, so that no command, with its secrets, ever leaves it. */
#pragma once

#include "shared/base/bytes.h"
#include "wsl/shell/assignments.h"

typedef enum { SHELL_UNKNOWN, SHELL_BASH, SHELL_ZSH, SHELL_FISH, SHELL_CSH, SHELL_POSIX } ShellKind;

ShellKind shell_kind(const char *program);

static inline bool shell_can_trace(ShellKind kind)
{
    return kind == SHELL_BASH || kind == SHELL_ZSH || kind == SHELL_FISH;
}

/* Each of these three gives the words that make the shell print its answer, set off by the mark. */

/* Starts it as a terminal does, and asks for its variables. */
StrList question_plain(const char *shell, bool is_login, const char *mark);

/* The same, and which lines ran, if it can trace. bash and zsh stop where they would `exec`. */
StrList question_traced(const char *shell, bool is_login, const char *mark);

/* Has bash load just these files, traced. */
StrList question_of_files(const char *bash, StrList files, const char *mark);

typedef struct {
    Assignments assignments;
    StrList files; /* Those of which a line ran. fish does not tell. */
} Trace;

bool trace_has_file(const Trace *trace, const char *path);

typedef struct {
    StrList variables; /* None if the shell did not get that far. */
    StrList handover;  /* The words after the `exec` at which it stopped. */
    Origin handover_origin;
} ShellAnswer;

/* Adds to the trace, which may hold that of the shell before. Start-up files may print anything
 * between the marked parts. */
ShellAnswer answer_read(Bytes output, const char *mark, const char *home, Trace *trace);
