/* What a failed program said. */
#pragma once

#include "shared/compat/log_scan.h"

/* Returns the most telling error in the output, or NULL. */
const KnownError *known_error_in(const char *output);

/* Returns the signs of harmless messages in the output. */
StrList known_noise_in(const char *output);

/* Returns the last line that says something and is no noise, or "". */
const char *last_error_line(const char *output);
