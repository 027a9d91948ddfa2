#pragma once

#include <stdbool.h>

/* Part of the public interface: see docs/commands.md. */
typedef enum {
    EXIT_DONE = 0,
    EXIT_CHECK_FAILED = 1,
    EXIT_REFUSED = 2,
    EXIT_INCOMPLETE = 3,
} ExitCode;

/* The one to exit with, of two parts of a command. */
static inline ExitCode exit_code_worse(ExitCode a, ExitCode b)
{
    return a > b ? a : b;
}

/* Whether the work was done and then judged, for better or worse. */
static inline bool exit_code_is_verdict(ExitCode code)
{
    return code == EXIT_DONE || code == EXIT_CHECK_FAILED;
}
