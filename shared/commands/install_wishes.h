#pragma once

#include "shared/cli/cli.h"
#include "shared/plan/plan.h"

/* Reads the operands of `install`, and refuses options that do not go with them. A project or the
 * user's own archives may leave the wishes empty. */
Error install_read_wishes(const Invocation *invocation, Wishes *wishes);
