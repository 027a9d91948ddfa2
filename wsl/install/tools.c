#include "shared/install/tools_of_side.h"

#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/tools/tools.h"
#include "wsl/os/linux.h"

#define DEBIAN_WHEELS "/usr/share/python-wheels"

static const char *ensurepip_of(const char *python)
{
    const char *program = str_or(os_real_path(python), python);
    return str_format("%s/lib/%s/ensurepip", path_parent(path_parent(program)), path_name(program));
}

/* Debian keeps what venv needs for pip in a package of its own. */
static bool can_make_venvs(const char *python)
{
    return file_exists(python) && folder_exists(ensurepip_of(python));
}

const char *pip_wheel_folder(const char *python)
{
    const char *bundled = path_join(ensurepip_of(python), "_bundled");
    return folder_exists(bundled) ? bundled : DEBIAN_WHEELS;
}

const char *python_for_venvs(const char *version)
{
    const char *name = str_format("python%s", version);
    StrList folders =
        str_split(str_format("%s:" SYSTEM_PATH, str_or(os_variable("PATH"), "")), ":");
    FOR_EACH (const char *, folder, folders)
        if (**folder == '/' && can_make_venvs(path_join(*folder, name)))
            return path_join(*folder, name);
    /* pyenv's shims do not tell what they start. */
    const char *versions = path_join(user_home(), ".pyenv/versions");
    StrList installed = folder_names(versions);
    FOR_EACH (const char *, each, installed)
        if (version_is_of(*each, version) &&
            can_make_venvs(str_format("%s/%s/bin/%s", versions, *each, name)))
            return str_format("%s/%s/bin/%s", versions, *each, name);
    return NULL;
}

const char *python_of_new(const char *root, bool is_of_conda)
{
    (void)is_of_conda;
    return path_join(root, "bin/python");
}

Error tool_unpack(const char *name, Bytes tar, const char *folder)
{
    const char *file = path_join(path_parent(path_parent(folder)), "package.tar");
    Error error = cannot_write(file, os_write_file(file, tar, OS_WRITE_QUICK));
    if (error)
        return error;
    return run_tool(STRLIST("tar", "--extract", "--force-local", "--no-same-owner", "--directory",
                            folder, "--file", file, path_join("bin", name), "info/licenses"),
                    STRLIST("TAR_OPTIONS"));
}
