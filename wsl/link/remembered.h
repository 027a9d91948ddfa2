/* Finding Windows takes a start of cmd.exe and a look into each folder on PATH. The answer holds
 * for one terminal, whose Windows programs all get the variables that it began with. */
#pragma once

#include "wsl/link/windows.h"

/* Returns false unless this terminal has found wslcuda.exe before, and it is still there. */
bool recall_windows_link(WindowsLink *link);

void remember_windows_link(const WindowsLink *link);
