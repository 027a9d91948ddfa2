/* What a profile may hold. The writer asks too, so that it writes nothing that the reader refuses.
 */
#pragma once

#include "shared/base/str.h"

/* How format 1 noted what it could not hold, in a comment. */
#define LEFT_OUT_COMMENT "# Left out, since restore would refuse it: "

/* Letters, digits and these signs, and neither an option nor a way out of a folder. */
bool is_plain_word(const char *text, const char *signs);

/* Returns the line as a pin, or "" for a comment, or NULL if it is neither. */
const char *pin_from_line(const char *line);

/* Says why the key cannot have this value, or returns NULL. For `apt` the value is one name. */
Error profile_value_problem(const char *key, const char *value);
