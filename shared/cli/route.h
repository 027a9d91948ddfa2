/* Takes a command to the side that its row in the table names. */
#pragma once

#include "shared/cli/cli.h"

/* Carries it out here, passes it on, or says why neither can be done. */
ExitCode route_command(const Invocation *invocation);

/* The row's `where`, unless an option changes that. */
Where route_of(const Invocation *invocation);

/* This side's own function for the command, or NULL. */
CommandFunction *side_command(const char *name);
