/* Environment variables that hold a list, so that a new value goes in front of what is there. */
#pragma once

/* The character between its items, or NULL for any other variable. */
const char *list_variable_separator(const char *name);
