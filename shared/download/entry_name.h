/* The names in a zip, as Windows would take them. Both / and \ part folders there. */
#pragma once

#include <stdbool.h>

/* Whether it starts at a root or a drive, or goes up. */
bool entry_name_escapes(const char *name);

/* Whether it names the same plain file as it seems to: no device, no stream, and nothing that
 * Windows would trim or refuse. */
bool entry_name_suits_windows(const char *name);
