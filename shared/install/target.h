/* The system that this side installs into: its distro, or Windows itself. */
#pragma once

#include "shared/side.h"

const StatusScope *target_scope(StatusScope scope);

/* " --os windows" or "", for the end of a command that a message names. */
const char *target_option(void);

/* For the shell that the user has there. */
const char *target_quoted(const char *word);

/* Relative to a toolkit's root. */
const char *target_nvcc(void);

/* What the user has to do for a change of an environment's settings to count. */
const char *how_environment_gets_it(void);
