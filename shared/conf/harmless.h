/* Which values of WSL's two files are known to hold no secret. */
#pragma once

#include "shared/base/str.h"

/* The value of automount.options. */
bool mount_options_are_harmless(const char *options);

/* Whether every part of it is a usual one, such as "service docker start". */
bool boot_command_is_harmless(const char *command);
