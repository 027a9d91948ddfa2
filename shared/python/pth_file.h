/* The settings of a Python environment on Windows. They are in one .pth file, which its Python runs
 * at every start, so they hold without activation and change nothing outside that process.
 *
 * A setting is NAME=value. Each PATH=folder is searched for DLLs in both ways that Python has:
 * through os.add_dll_directory, and at the front of PATH. A folder that is gone is passed over. */
#pragma once

#include "shared/base/str.h"

#define PTH_FILE "wslcuda.pth"

/* Pure ASCII, since Python reads the file in the legacy code page. */
const char *pth_text(StrList settings);

/* Gives the folders in the order of the search, and then the variables. NULL has no settings. */
Error pth_parse(const char *text, StrList *settings);

/* Those of the file in that site-packages; none if it is absent or cannot be read. */
StrList pth_settings(const char *site);
