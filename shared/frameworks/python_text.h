/* Values in the Python files that a build generates, read without running them. */
#pragma once

/* Returns the text of the Python string at the start, or NULL for any other value. */
const char *python_string(const char *value);

/* Finds "name = value" or "name: type = value" at the start of a line. Returns the value or NULL.
 */
const char *python_assigned(const char *text, const char *name);
