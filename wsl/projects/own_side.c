#include "shared/projects/own_side.h"

#include "shared/os/files.h"
#include "wsl/os/linux.h"
#include "wsl/os/mounts.h"
#include "wsl/projects/managers.h"

#include <errno.h>
#include <unistd.h>

Error side_enter_folder(const char *folder)
{
    return chdir(folder) == 0 ? NULL : cannot_read(folder, result_of_errno(errno));
}

bool side_folder_is_slow(const char *folder)
{
    return mounts_windows_path(mounts_now(), folder) != NULL;
}

bool side_redirect_output(OsCommand *command, const char *file)
{
    StrList words = STRLIST("/bin/sh", "-c", "exec \"$@\" > \"$0\"", file);
    strlist_extend(&words, command->argv);
    command->argv = words;
    return true;
}

Error side_plan_managed_project(Project *project)
{
    if (project->file.kind == PROJECT_UV)
        return project_plan_with_uv(project);
    return project->file.kind == PROJECT_PIXI ? project_plan_with_pixi(project)
                                              : project_plan_with_conda(project);
}
