/* An environment as a list of "NAME=value". */
#pragma once

#include "shared/base/str.h"

/* Returns NULL if it is not set. */
const char *variable_in(StrList variables, const char *name);

/* Returns a changed copy. A NULL value removes the variable. */
StrList variables_with(StrList variables, const char *name, const char *value);

StrList variables_of_process(void);

/* The changes, as in OsCommand, that give a child exactly these variables. */
StrList variables_as_changes(StrList variables);

/* PATH without Windows' own folders, which hold no Linux program and are slow to search. */
const char *linux_search_path(StrList variables);
