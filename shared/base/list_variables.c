#include "shared/base/list_variables.h"

#include "shared/base/str.h"

const char *list_variable_separator(const char *name)
{
    if (str_eq(name, "XLA_FLAGS"))
        return " ";
    return str_eq(name, "PATH") || str_eq(name, "LD_LIBRARY_PATH") ? ":" : NULL;
}
