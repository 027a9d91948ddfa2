/* The part of `explain` that reads an error or a log. */
#pragma once

#include "shared/cli/cli.h"

/* A NULL path is standard input. */
ExitCode explain_file(const Invocation *invocation, const char *path);
ExitCode explain_text(const Invocation *invocation, const char *text);
