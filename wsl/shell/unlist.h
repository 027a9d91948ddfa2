/* Takes items off a list variable, in the text of the statement that put them there. */
#pragma once

#include "wsl/shell/assignments.h"

typedef struct {
    const char *text; /* NULL if the item cannot be told apart. */
    bool is_plain;    /* The statement does nothing but set the variable. */
    bool is_idle;     /* It is plain and adds nothing else, so that all of it can go. */
} Unlisted;

/* `run` is what the statement did. `variables` help where a word gave several items, or none. */
Unlisted statement_without(const char *statement, const Assignment *run, StrList items,
                           StrList variables);
