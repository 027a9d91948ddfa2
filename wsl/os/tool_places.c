#include "shared/tools/tools.h"

#include "shared/os/files.h"
#include "shared/os/home.h"
#include "wsl/os/linux.h"

const char *own_tool_folder(const char *name)
{
    return str_format("%s/.local/share/wslcuda/%s", user_home(), name);
}

const char *own_tool_program(const char *name)
{
    return str_format("%s/bin/%s", own_tool_folder(name), name);
}

const char *find_tool(const char *name)
{
    const char *own =
        str_format("%s:%s/.local/bin:%s/.pixi/bin:%s/bin", str_or(os_variable("PATH"), ""),
                   user_home(), user_home(), own_tool_folder(name));
    return str_or(sudo_user() ? NULL : os_find_program(name, own),
                  os_find_program(name, SYSTEM_PATH));
}

const char *conda_in_usual_place(void)
{
    return first_existing(user_home(), STRLIST("miniforge3/bin/conda", "miniconda3/bin/conda",
                                               "anaconda3/bin/conda"));
}

StrList usual_settings_of_pip(void)
{
    return STRLIST("/etc/xdg/pip/pip.conf", "/etc/pip.conf",
                   path_join(user_home(), ".pip/pip.conf"),
                   path_join(user_home(), ".config/pip/pip.conf"));
}

StrList usual_settings_of_uv(void)
{
    return STRLIST("/etc/uv/uv.toml", "/etc/xdg/uv/uv.toml",
                   path_join(user_home(), ".config/uv/uv.toml"));
}
