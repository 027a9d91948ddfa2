/* Reads other tools' TOML files. It takes all that is valid, and does not refuse all that is not.
 */
#pragma once

#include "shared/base/json.h"

/* Gives its tables as objects. Numbers and dates are given as text. The error names the line. */
Error toml_parse(const char *text, json_t **root);
