#include "shared/download/entry_name.h"

#include "shared/base/str.h"
#include "shared/base/unicode.h"

#include <string.h>

bool entry_name_escapes(const char *name)
{
    return *name == '/' || *name == '\\' || (char_is_letter(*name) && name[1] == ':') ||
           strlist_has(str_split(name, "/\\"), "..");
}

/* "nul.txt" and "COM1 .h" are devices too. */
static bool is_device(const char *name)
{
    const char *stem = str_lower(str_trim(str_until(name, ".")));
    const char *port = str_or(str_after(stem, "com"), str_after(stem, "lpt"));
    bool is_port = port && ((char_is_digit(*port) && !port[1]) ||
                            strlist_has(STRLIST("\xC2\xB9", "\xC2\xB2", "\xC2\xB3"), port));
    return is_port || strlist_has(STRLIST("con", "prn", "aux", "nul", "conin$", "conout$"), stem);
}

bool entry_name_suits_windows(const char *name)
{
    if (!*name || strpbrk(name, "<>:\"|?*") || str_has_control(name) ||
        !unicode_is_valid_utf8(bytes_of(name)))
        return false;
    StrList parts = str_split(name, "/\\");
    FOR_EACH (const char *, part, parts)
        if (!str_eq(*part, ".") &&
            (str_ends(*part, ".") || str_ends(*part, " ") || is_device(*part)))
            return false;
    return true;
}
