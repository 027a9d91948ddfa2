/* Programs that `up` runs as root in the distro. wsl.exe needs no password for that. */
#pragma once

#include "shared/up/up.h"
#include "win/link/wsl_exe.h"

/* wsl.exe's arguments. */
StrList as_root(const Up *up, StrList argv);

/* Those arguments as a command to show. */
const char *wsl_line(StrList arguments);

/* Gives what the program prints. It may be the distro's first start. */
Error ask_root(const Up *up, StrList argv, const char **answer);

/* user.c: adds the stages for the user and the password, if they are needed. */
Error add_user_stages(Up *up);
