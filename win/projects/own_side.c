#include "shared/projects/own_side.h"

#include "shared/os/files.h"
#include "win/os/win32.h"

#include <direct.h>

Error side_enter_folder(const char *folder)
{
    return cannot_read(folder, result_of_call(_wchdir(to_wide(folder)) == 0));
}

bool side_folder_is_slow(const char *folder)
{
    /* A share, as which Windows also sees a distro's files. */
    return str_starts(folder, "\\\\");
}

/* pip's answer is a file of its own, and uv's is short. */
bool side_redirect_output(OsCommand *command, const char *file)
{
    (void)command, (void)file;
    return false;
}

Error side_plan_managed_project(Project *project)
{
    return error_refused(str_format(
        TR("%s is for uv, pixi or conda, whose projects wslcuda installs only in Linux. With --os "
           "windows, name a requirements.txt, or the packages themselves: wslcuda install torch "
           "--os windows"),
        project->file.path));
}
