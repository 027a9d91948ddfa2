#pragma once

#include "shared/base/str.h"

/* Breaks a paragraph into lines of at most `room` columns: at spaces, and between wide characters.
 * A longer word gets a line of its own. */
StrList wrap_text(const char *text, size_t room);

/* Adds spaces up to that many columns. */
const char *padded(const char *text, size_t columns);
