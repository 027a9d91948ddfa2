#include "shared/python/tool_files.h"

#include "shared/os/files.h"
#include "shared/plan/package_commands.h"
#include "shared/python/environment.h"

#include <string.h>

static bool is_python_program(const char *name)
{
    const char *version = str_after(name, "python");
    const char *rest = version ? version + strspn(version, "0123456789.t") : name;
    return (version && (!*rest || str_eq(rest, "exe"))) || str_eq(name, "\U0001D70Bthon");
}

/* The files of an empty environment are on no package's record. */
static bool is_of_bare_environment(const char *root, const char *path)
{
    static const char *const scripts[] = {"activate",       "activate.bat",     "activate.csh",
                                          "activate.fish",  "activate.nu",      "activate.ps1",
                                          "activate.xsh",   "activate_this.py", "Activate.ps1",
                                          "deactivate.bat", "pydoc.bat",        "pythonw.exe"};
    static const char *const names[] = {"pyvenv.cfg", "lib64", "CACHEDIR.TAG", ".lock"};
    /* The tools' own ignores everything. */
    if (str_eq(path, ".gitignore"))
        return str_ends(str_format("\n%s", str_trim(str_or(file_text(path_join(root, path)), ""))),
                        "\n*");
    const char *program = path_relative(python_layout.programs, path);
    if (program)
        return texts_have((Texts){scripts, COUNT_OF(scripts)}, program) ||
               is_python_program(program);
    return texts_have((Texts){names, COUNT_OF(names)}, path) || str_starts(path, "conda-meta/");
}

static bool is_of_wslcuda(const char *path)
{
    return str_starts(path, ".wslcuda/") || str_starts(path, INNER_PYTHON "/") ||
           str_starts(path, INNER_CUDA "/") || str_starts(path, "bin/wslcuda-settings.") ||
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
