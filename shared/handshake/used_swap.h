/* After an unclean stop WSL leaves its swapFile behind, and uses it again for good. Any other file
 * of that name may be the user's, which WSL would format. So the file is noted while it serves. */
#pragma once

#include "shared/facts/facts.h"

/* Tells a file from any that later takes its name. NULL where the file system does not. */
const char *swap_file_identity(const char *path);

/* Notes the file, if these facts show that the running VM swaps to it. */
void used_swap_note(const char *home, const Facts *facts);

bool used_swap_is(const char *home, const char *identity);
