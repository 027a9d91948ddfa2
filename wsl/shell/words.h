/* The words of one statement of sh, csh or fish. Nothing is ever run. */
#pragma once

#include "shared/base/str.h"

/* Stands in an expansion for what only running a command would tell. */
#define UNCLEAR "\x01"

typedef LIST(StrList) Commands;

/* Splits at ; && and ||, and drops a comment. The words keep their quotes. */
Commands shell_commands(const char *line);

/* Takes the quotes off, and replaces ~ and variables. */
const char *shell_expand(const char *word, StrList variables);

typedef struct {
    const char *(*find)(void *context, const char *name); /* Returns NULL if it is not set. */
    void *context;
} Scope;

/* The same, with variables that are kept in some other way. */
const char *shell_expand_in(const char *word, Scope scope);
