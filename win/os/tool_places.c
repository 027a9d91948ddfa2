#include "shared/tools/tools.h"

#include "shared/os/files.h"
#include "shared/os/home.h"
#include "win/os/win32.h"

const char *own_tool_folder(const char *name)
{
    return str_format("%s\\wslcuda\\tools\\%s", local_app_data(), name);
}

const char *own_tool_program(const char *name)
{
    return str_format("%s\\Library\\bin\\%s.exe", own_tool_folder(name), name);
}

const char *find_tool(const char *name)
{
    StrList folders =
        STRLIST(str_or(os_variable("PATH"), ""), path_join(user_home(), ".local\\bin"),
                path_join(user_home(), ".pixi\\bin"), path_parent(own_tool_program(name)));
    return os_find_program(name, str_join(folders, ";"));
}

const char *conda_in_usual_place(void)
{
    return first_existing(user_home(), STRLIST("miniforge3\\Scripts\\conda.exe",
                                               "miniconda3\\Scripts\\conda.exe",
                                               "anaconda3\\Scripts\\conda.exe"));
}

static const char *in_folder_of(const char *variable, const char *file)
{
    return path_join(str_or(os_variable(variable), user_home()), file);
}

StrList usual_settings_of_pip(void)
{
    return STRLIST(in_folder_of("PROGRAMDATA", "pip/pip.ini"),
                   path_join(user_home(), "pip/pip.ini"), in_folder_of("APPDATA", "pip/pip.ini"));
}

StrList usual_settings_of_uv(void)
{
    return STRLIST(in_folder_of("PROGRAMDATA", "uv/uv.toml"),
                   in_folder_of("APPDATA", "uv/uv.toml"));
}
