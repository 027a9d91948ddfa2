#include "win/python/store.h"

#include "shared/base/version.h"
#include "shared/os/files.h"
#include "win/os/win32.h"

#define PACKAGE_START "PythonSoftwareFoundation.Python."

const char *store_python_version(const char *folder)
{
    const char *version = str_after(path_name(folder), PACKAGE_START);
    return version_is_valid(version) ? str_until(version, "_") : NULL;
}

const char *store_python_in(const char *windows_apps)
{
    const char *newest = NULL;
    StrList names = folder_names(windows_apps);
    FOR_EACH (const char *, name, names)
        if (store_python_version(*name) &&
            (!newest ||
             version_compare(store_python_version(*name), store_python_version(newest)) > 0))
            newest = *name;
    return newest ? path_join(path_join(windows_apps, newest), "python.exe") : NULL;
}

const char *store_python_user_base(const char *folder)
{
    /* The folder is NAME_PUBLISHER, or NAME_VERSION_PROCESSOR__PUBLISHER in Program Files. */
    StrList parts = str_split(path_name(folder), "_");
    return path_join(local_app_data(), str_format("Packages/%s_%s/LocalCache/local-packages",
                                                  parts.items[0], parts.items[parts.count - 1]));
}
