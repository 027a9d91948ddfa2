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
    return str_format("%s\\bin\\%s.exe", own_tool_folder(name), name);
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
