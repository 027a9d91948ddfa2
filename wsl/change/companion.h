/* wslcuda's own place in a distro: a copy of this program, and a launcher that prefers the original
 * on the Windows drive. So an upgrade on Windows reaches the distro, and an uninstall does not
 * break it. */
#pragma once

#include "shared/facts/distro.h"
#include "shared/steps/step.h"

/* The setting that puts the launcher on PATH, for shell_settings_for_user. */
const char *companion_path_setting(void);

bool companion_is_installed(void);

/* Whether that shell finds a wslcuda of the distro's own. One on a Windows drive is found only as
 * long as WSL shares Windows' PATH. */
bool companion_is_found(const ShellFacts *shell);

/* Adds no step if both files are as they would be written. */
void companion_plan(Steps *steps);
