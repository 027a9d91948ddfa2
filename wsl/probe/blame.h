/* Finds the lines behind the variables that the checks complain of. */
#pragma once

#include "wsl/probe/probes.h"

/* All that bear on the user's programs, in order: those that a new terminal runs, and by reading
 * alone those of the environment's activation and of files that no shell can trace. `login` is NULL
 * if no shell may be started. */
Assignments assignments_of_user(const DistroFacts *facts, const Login *login);

/* Fills in the origins, but only if a finding would name one: a healthy status starts no shell. */
void blame_lines(DistroFacts *facts, ShellSource source, int timeout_seconds);
void blame_lines_of_other_environments(DistroFacts *facts, ShellSource source, int timeout_seconds);

/* The same for these libraries alone, whether a check blames them or not. */
void blame_lines_of_libraries(const DistroFacts *facts, Libraries libraries, ShellSource source,
                              int timeout_seconds);
