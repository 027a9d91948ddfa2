/* Stopping WSL so that a new .wslconfig applies.  All but the first need side_wsl_control. */
#pragma once

#include "shared/base/exit_code.h"
#include "shared/base/str.h"

/* Whether this is the .wslconfig that WSL reads, so that a change to it takes a restart. Always
 * false on Linux. */
bool is_live_wslconfig(const char *path);

/* Says what a restart would stop, or, with `imminent`, is about to. Returns those distros. */
StrList restart_announce(bool imminent);

/* Says how the next start of WSL would destroy a distro or fail, or returns NULL. */
Error restart_veto(void);

/* A caller inside a distro ends with it, so nothing may remain to be done. */
ExitCode restart_now(void);
