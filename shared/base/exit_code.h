#pragma once

/* Part of the public interface: see docs/commands.md. */
typedef enum {
    EXIT_DONE = 0,
    EXIT_CHECK_FAILED = 1,
    EXIT_REFUSED = 2,
    EXIT_INCOMPLETE = 3,
} ExitCode;
