/* The indexes that pip is told to use, for a restore that lacks their secrets. */
#include "wsl/recovery/recovery.h"

#include "shared/os/files.h"
#include "shared/recovery/profile.h"
#include "wsl/os/home.h"
#include "wsl/python/indexes.h"

StrList pip_config_indexes(const char *file)
{
    StrList pins = {0};
    StrList lines = pip_conf_options(file_text(file));
    FOR_EACH (const char *, line, lines)
        if (pin_address(*line))
            strlist_add(&pins, *line);
    return pins;
}

StrList pip_config_files_of_user(void)
{
    return STRLIST(path_join(user_home(), ".pip/pip.conf"),
                   path_join(user_home(), ".config/pip/pip.conf"));
}
