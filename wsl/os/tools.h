/* Finds and runs the distro's own programs. */
#pragma once

#include "shared/base/str.h"

/* Below the home: where wslcuda puts uv if there is none. */
#define OWN_UV ".local/share/wslcuda/uv"

/* Finds a program on PATH, or in the system's folders. As root, only there. */
const char *find_tool(const char *name);

/* conda, mamba or micromamba; NULL if there is none. */
const char *find_conda_program(void);

/* Runs it on this terminal, with its output on standard error. "wslcuda" is this very program,
 * so that a journal's command outlives a move of it. */
Error run_tool(StrList argv, StrList environment);
