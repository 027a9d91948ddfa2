/* The lines that load wslcuda's own file from the user's start-up files. */
#pragma once

#include "shared/steps/step.h"

/* Asks a new terminal, and puts the line after all that would override one of the settings. */
Error loaders_add(Steps *steps, const char *shell, StrList settings, StrList *notes);

/* Makes the line the last of the file, wherever it stood. */
Error loader_put_last(Steps *steps, const char *path, const char *line);
