#include "shared/cli/language.h"

#include "shared/os/os.h"

#include <stdlib.h>

/* As gettext does: LANGUAGE counts unless the locale is C. */
const char *side_language(void)
{
    const char *locale =
        str_or(os_variable("LC_ALL"), str_or(os_variable("LC_MESSAGES"), os_variable("LANG")));
    return str_empty(locale) || str_eq(locale, "C") || str_eq(locale, "POSIX")
               ? NULL
               : str_or(os_variable("LANGUAGE"), locale);
}

void side_set_variable(const char *name, const char *value)
{
    setenv(name, value, 1);
}
