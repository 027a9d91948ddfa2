#include "shared/os/home.h"

#include "shared/os/files.h"
#include "wsl/os/linux.h"
#include "wsl/os/mounts.h"

#include <pwd.h>

const char *user_home(void)
{
    const struct passwd *account = sudo_user() ? getpwnam(sudo_user()) : NULL;
    return account ? str_format("%s", account->pw_dir) : str_or(os_variable("HOME"), "");
}

const char *linux_path_of_typed(const char *path)
{
    if (path_is_windows_absolute(path))
        return str_or(to_linux_path(path), path);
    return str_eq(path, "~") || str_starts(path, "~/") ? str_format("%s%s", user_home(), path + 1)
                                                       : path;
}

const char *full_path_of_typed(const char *path)
{
    StrList names = str_split(os_absolute_path(linux_path_of_typed(path)), "/");
    const char *full = "/";
    FOR_EACH (const char *, name, names) {
        if (str_eq(*name, ".."))
            full = str_or(path_parent(str_or(os_real_path(full), full)), "/");
        else if (!str_eq(*name, "."))
            full = path_join(full, *name);
    }
    return full;
}

const char *own_cache_folder(void)
{
    const char *folder = os_variable("XDG_CACHE_HOME");
    if (!str_starts(folder, "/"))
        folder = path_join(str_or(os_variable("HOME"), "."), ".cache");
    return *folder == '/' && !sudo_user() ? path_join(folder, "wslcuda") : NULL;
}
