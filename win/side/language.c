#include "shared/cli/language.h"

#include "win/os/win32.h"

const char *side_language(void)
{
    wchar_t name[LOCALE_NAME_MAX_LENGTH];
    return LCIDToLocaleName(GetUserDefaultUILanguage(), name, LOCALE_NAME_MAX_LENGTH, 0)
               ? from_wide(name)
               : NULL;
}

void side_set_variable(const char *name, const char *value)
{
    SetEnvironmentVariableW(to_wide(name), to_wide(value));
}
