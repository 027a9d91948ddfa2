#include "shared/install/tools_of_side.h"

#include "shared/os/files.h"
#include "shared/python/layout.h"
#include "win/download/tar.h"
#include "win/os/win32.h"

/* The Store's Python does not search PATH for a DLL, and its python.exe on PATH may only open the
 * Store. conda's needs its own activation. No CUDA package has a build for 32 bits. */
static bool can_make_venvs(const char *root)
{
    DWORD type = 0;
    return !str_contains(str_lower(root), "\\windowsapps") &&
           folder_exists(path_join(root, "Lib/ensurepip")) &&
           !folder_exists(path_join(root, "conda-meta")) &&
           GetBinaryTypeW(wide_path(path_join(root, "python.exe")), &type) &&
           type == SCS_64BIT_BINARY;
}

/* Those on record are the ones that the py launcher offers. */
const char *python_for_venvs(const char *version)
{
    StrList roots = path_list_items(os_variable("PATH"));
    strlist_extend(&roots, python_installations());
    FOR_EACH (const char *, root, roots)
        if (path_is_absolute(*root) && can_make_venvs(*root) &&
            str_eq(system_python_at(*root).python_version, version))
            return path_join(*root, "python.exe");
    return NULL;
}

const char *pip_wheel_folder(const char *python)
{
    return path_join(path_parent(python), "Lib/ensurepip/_bundled");
}

const char *python_of_new(const char *root, bool is_of_conda)
{
    return path_join(root, is_of_conda ? "python.exe" : "Scripts/python.exe");
}

Error tool_unpack(const char *name, Bytes tar, const char *folder)
{
    TarFiles files;
    if (!tar_read(tar, &files))
        return str_format(TR("The package of %s is no whole tar file."), name);
    Error error = NULL;
    FOR_EACH (const TarFile, file, files) {
        const char *path = path_join(folder, file->path);
        if (error ||
            !(str_starts(file->path, "Library/bin/") || str_starts(file->path, "info/licenses/")))
            continue;
        OsResult result = folder_make_all(path_parent(path));
        error = cannot_write(
            path, result.code ? result : os_write_file(path, file->content, OS_WRITE_DURABLE));
    }
    return error;
}
