/* Which file a `config` command is about, and which side handles it. */
#pragma once

#include "shared/cli/cli.h"
#include "shared/conf/parse.h"

typedef struct {
    const char *path;
    ConfDialect dialect;
    bool is_live; /* The .wslconfig that WSL reads. */
} ConfigTarget;

/* Whether this is a distro and the command is about the real .wslconfig. */
bool config_belongs_to_windows(const Invocation *invocation);

/* On failure, prints the cause and returns the exit code. */
ExitCode config_find_target(const Invocation *invocation, ConfigTarget *target);

/* Writes KEY=VALUE settings through the runner. runner_begin must have been called. */
ExitCode config_write(const Invocation *invocation, StrList assignments, const RunOptions *options);
