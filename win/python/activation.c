/* PowerShell's scripts are not followed, but those of venv and of conda itself are known. */
#include "shared/python/layout.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"

StrList activation_files(const Environment *environment)
{
    StrList files = {0};
    const char *folder = path_join(environment->root, "etc/conda/activate.d");
    StrList names = environment->kind == ENV_CONDA ? folder_names(folder) : (StrList){0};
    FOR_EACH (const char *, name, names)
        if (str_ends(*name, ".bat") || str_ends(*name, ".ps1"))
            strlist_add(&files, path_join(folder, *name));
    return files;
}

static bool sets_search(const char *script)
{
    const char *text = str_lower(str_or(file_text(script), ""));
    StrList signs = STRLIST("cuda_path", "cuda_home", "%path%", "$env:path");
    FOR_EACH (const char *, sign, signs)
        if (str_contains(text, *sign))
            return true;
    return false;
}

StrList activation_by_scripts(const Environment *environment, StrList variables, bool *unclear)
{
    StrList path = {0};
    StrList folders = STRLIST("Scripts");
    if (environment->kind != ENV_VENV && environment->kind != ENV_UV)
        strlist_add(&path, environment->root);
    if (environment->kind == ENV_CONDA)
        folders =
            STRLIST("Library/mingw-w64/bin", "Library/usr/bin", "Library/bin", "Scripts", "bin");
    FOR_EACH (const char *, folder, folders)
        strlist_add(&path, path_join(environment->root, *folder));
    strlist_extend(&path, path_list_items(variable_in(variables, "PATH")));
    StrList scripts = activation_files(environment);
    FOR_EACH (const char *, script, scripts)
        *unclear |= sets_search(*script);
    return variables_with(variables, "PATH", path_list_text(path));
}
