/* Which line gave a variable which value. */
#pragma once

#include "shared/facts/libraries.h"

/* The variables that the checks judge and wslcuda sets. No other is followed. */
#define JUDGED_VARIABLES                                                                           \
    STRLIST("PATH", "LD_LIBRARY_PATH", "LD_PRELOAD", "CUDA_HOME", "CUDA_PATH", "XLA_FLAGS")

typedef struct {
    Origins stack; /* The line itself, then each line that called or loaded the one before. */
    const char *name;
    const char *before, *after;
} Assignment;

typedef LIST(Assignment) Assignments;

/* The folders or files of a list, and the one value of any other variable. */
StrList variable_items(const char *name, const char *value);

/* Whether both name the same file or folder. */
bool item_is(const char *item, const char *wanted);

/* The items that the variable has more of afterwards. */
StrList assignment_added(const Assignment *assignment);

/* The line of its stack that a person would change to be rid of the item, which may be NULL. */
Origin assignment_origin(const Assignment *assignment, const char *item);

/* The same for the last assignment that gives the variable this value, or puts this item in it. */
Origin assignments_origin(Assignments assignments, const char *name, const char *item);

/* Returns its line in that file, or 0 if the file is not on its stack. */
long long assignment_line_in(const Assignment *assignment, const char *file);
