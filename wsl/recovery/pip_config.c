/* The indexes that pip is told to use. */
#include "wsl/recovery/recovery.h"

#include "shared/os/files.h"
#include "shared/recovery/addresses.h"
#include "wsl/os/home.h"

#include <string.h>

StrList pip_config_indexes(const char *file)
{
    StrList pins = {0};
    StrList lines = str_lines(file_text(file));
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        const char *name = str_until(line, "=:");
        const char *key = str_lower(str_replace(str_trim(name), "_", "-"));
        if (str_eq(name, line) || !strlist_has(STRLIST("index-url", "extra-index-url"), key))
            continue;
        /* A value goes on in the lines that are indented further. */
        StrList value = STRLIST(str_after(line, name) + 1);
        for (; i + 1 < lines.count && strspn(lines.items[i + 1], " \t") > strspn(line, " \t"); i++)
            if (!strchr("#;", *str_trim(lines.items[i + 1])))
                strlist_add(&value, lines.items[i + 1]);
        StrList addresses = addresses_in(str_join(value, " "));
        FOR_EACH (const char *, address, addresses)
            strlist_add(&pins, str_format("--%s %s", key, *address));
    }
    return pins;
}

StrList pip_config_files_of_user(void)
{
    return STRLIST(path_join(user_home(), ".pip/pip.conf"),
                   path_join(user_home(), ".config/pip/pip.conf"));
}
