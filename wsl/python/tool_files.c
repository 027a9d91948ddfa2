#include "wsl/python/tool_files.h"

#include "shared/os/files.h"
#include "shared/plan/package_commands.h"
#include "wsl/os/linux.h"

#include <string.h>

static bool is_python_program(const char *name)
{
    const char *version = str_after(name, "python");
    return (version && !version[strspn(version, "0123456789.t")]) || str_eq(name, "\U0001D70Bthon");
}

/* The files of an empty environment are on no package's record. */
static bool is_of_bare_environment(const char *root, const char *path)
{
    static const char *const names[] = {"pyvenv.cfg",       "lib64",
                                        "CACHEDIR.TAG",     ".lock",
                                        "bin/activate",     "bin/activate.bat",
                                        "bin/activate.csh", "bin/activate.fish",
                                        "bin/activate.nu",  "bin/activate.ps1",
                                        "bin/activate.xsh", "bin/activate_this.py",
                                        "bin/Activate.ps1", "bin/deactivate.bat",
                                        "bin/pydoc.bat"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (str_eq(path, names[i]))
            return true;
    /* The tools' own ignores everything. */
    if (str_eq(path, ".gitignore"))
        return str_ends(str_format("\n%s", str_trim(str_or(file_text(path_join(root, path)), ""))),
                        "\n*");
    return str_starts(path, "conda-meta/") || is_python_program(str_after(path, "bin/"));
}

static bool is_of_wslcuda(const char *path)
{
    return str_starts(path, ".wslcuda/") || str_starts(path, INNER_PYTHON "/") ||
           str_starts(path, "bin/wslcuda-settings.") ||
           (str_starts(path, "etc/conda/") && str_contains(path_name(path), "wslcuda."));
}

FilesByMaker files_by_maker(const char *root)
{
    Installed installed = installed_read(root);
    StrList all = files_below(root);
    FilesByMaker files = {0};
    FOR_EACH (const char *, path, all) {
        bool is_of_tools = installed_owner(&installed, *path) ||
                           installed_site_entry(&installed, *path) || is_cache_of_python(*path) ||
                           is_of_bare_environment(root, *path) || is_of_wslcuda(*path);
        strlist_add(is_of_tools ? &files.of_tools : &files.of_user, *path);
    }
    return files;
}
