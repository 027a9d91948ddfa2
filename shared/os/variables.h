/* An environment as a list of "NAME=value". */
#pragma once

#include "shared/base/str.h"

/* Returns NULL if it is not set. */
const char *variable_in(StrList variables, const char *name);

/* Returns a changed copy. A NULL value removes the variable. */
StrList variables_with(StrList variables, const char *name, const char *value);

/* The changes, as in OsCommand, that give a child exactly these variables. */
StrList variables_as_changes(StrList variables);
