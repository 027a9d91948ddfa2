#include "shared/verify/own_side.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/python/environment.h"
#include "wsl/os/linux.h"

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

const char *side_driver_library(void)
{
    /* By its bare name, so that the user's settings decide which file that is. */
    return "libcuda.so.1";
}

const char *side_make_trial_folder(void)
{
    char *folder = str_format("%s/wslcuda-XXXXXX", folder_exists(str_or(os_variable("TMPDIR"), ""))
                                                       ? os_variable("TMPDIR")
                                                       : "/tmp");
    const struct passwd *user = sudo_user() ? getpwnam(sudo_user()) : NULL;
    return mkdtemp(folder) && (!user || chown(folder, user->pw_uid, user->pw_gid) == 0) ? folder
                                                                                        : NULL;
}

/* An environment that is not active is activated for real, commands in its scripts included. */
static StrList after_activation(const PythonFacts *python, StrList argv)
{
    StrList files = python->is_active ? (StrList){0} : activation_files(&python->environment);
    if (files.count == 0 || !file_is_executable("/bin/bash"))
        return argv;
    StrList wrapped =
        STRLIST("/bin/bash", "-c",
                "words=(\"$@\"); count=$0; set --; for file in \"${words[@]:0:count}\"; do "
                ". \"$file\"; done >/dev/null 2>&1; exec \"${words[@]:count}\"",
                str_format("%zu", files.count));
    strlist_extend(&wrapped, files);
    strlist_extend(&wrapped, argv);
    return wrapped;
}

OsCommand side_trial_command(const DistroFacts *distro, StrList argv)
{
    return (OsCommand){.argv = after_activation(&distro->python, argv),
                       .environment = variables_as_changes(distro->shell.variables),
                       .user = sudo_user()};
}

NvccCall side_nvcc_call(const DistroFacts *distro, const Toolkit *toolkit)
{
    (void)distro;
    return (NvccCall){STRLIST(path_join(toolkit->root, "bin/nvcc")), "squares"};
}
