/* Stopping WSL so that a new .wslconfig applies. Needs side_wsl_control. */
#pragma once

#include "base/exit_code.h"
#include "base/str.h"

/* Says what a restart would stop, or, with `imminent`, is about to. Returns those distros. */
StrList restart_announce(bool imminent);

/* A caller inside a distro ends with it, so nothing may remain to be done. */
ExitCode restart_now(void);
