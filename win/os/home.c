#include "shared/os/home.h"

#include "shared/os/files.h"
#include "win/os/win32.h"

#include <userenv.h>

const char *profile_folder(void)
{
    /* WSL does not consult USERPROFILE, so neither may this. */
    __typeof__(&GetUserProfileDirectoryW) get_folder =
        (__typeof__(&GetUserProfileDirectoryW))system_function("userenv.dll",
                                                               "GetUserProfileDirectoryW");
    HANDLE token = NULL;
    if (!get_folder || !OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return NULL;
    wchar_t folder[MAX_PATH + 1] = {0};
    DWORD size = MAX_PATH;
    BOOL found = get_folder(token, folder, &size);
    CloseHandle(token);
    return found ? from_wide(folder) : NULL;
}

const char *user_home(void)
{
    return str_or(profile_folder(), "");
}

const char *full_path_of_typed(const char *path)
{
    /* PowerShell leaves ~ as it is in the words of a program. */
    if (str_eq(path, "~") || str_starts(path, "~\\") || str_starts(path, "~/"))
        path = str_format("%s%s", user_home(), path + 1);
    const char *full = os_absolute_path(path);
    return str_ends(full, "\\") && !str_ends(full, ":\\") ? path_parent(path_join(full, "x"))
                                                          : full;
}

const char *local_app_data(void)
{
    return str_or(os_variable("LOCALAPPDATA"), path_join(user_home(), "AppData\\Local"));
}

const char *own_cache_folder(void)
{
    return path_join(local_app_data(), "wslcuda\\scans");
}
