#include "shared/packages/own_side.h"

#include "shared/os/files.h"
#include "shared/tools/tools.h"
#include "shared/tree/record.h"
#include "wsl/change/shell_settings.h"
#include "wsl/os/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

Error side_refuse_environment(const char *root)
{
    struct stat status;
    if (sudo_user() && file_status(root, &status) && status.st_uid != 0)
        return str_format(TR("Run it without sudo, so that the packages in %s stay yours."), root);
    if (os_needs_root(path_join(root, OWN_FOLDER)))
        return str_format(TR("You cannot write to %s."), root);
    return NULL;
}

StrList side_venv_folders(void)
{
    return STRLIST("bin", "etc", "include", "lib", "lib64", "share");
}

Error side_keep_file(const char *file, const char *second)
{
    if (linkat(AT_FDCWD, file, AT_FDCWD, second, 0) == 0)
        return NULL;
    /* Linux lets nobody link a file of root's, as `sudo pip` leaves them. */
    if (errno == EPERM || errno == EXDEV)
        return run_tool(STRLIST("cp", "-Pp", "--", file, second), (StrList){0});
    return cannot_write(second, result_of_errno(errno));
}

Error side_plan_environment_settings(Steps *steps, const Environment *environment, StrList settings)
{
    return shell_settings_for_environment(steps, environment, settings);
}

StrList side_variables_for(StrList command)
{
    (void)command;
    return (StrList){0};
}
