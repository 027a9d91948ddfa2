#include "shared/python/layout.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "wsl/shell/script.h"
#include "wsl/shell/words.h"

StrList activation_files(const Environment *environment)
{
    if (environment->kind == ENV_VENV || environment->kind == ENV_UV)
        return STRLIST(path_join(environment->root, "bin/activate"));
    StrList files = {0};
    const char *folder =
        environment->kind == ENV_CONDA ? path_join(environment->root, "etc/conda/activate.d") : "";
    StrList names = folder_names(folder);
    FOR_EACH (const char *, name, names)
        if (str_ends(*name, ".sh"))
            strlist_add(&files, path_join(folder, *name));
    return files;
}

StrList activation_by_scripts(const Environment *environment, StrList variables, bool *unclear)
{
    static const char *const followed[] = {"LD_LIBRARY_PATH", "LD_PRELOAD",    "XLA_FLAGS",
                                           "CUDA_DIR",        "CUDA_HOME",     "CUDA_PATH",
                                           "PYTHONPATH",      "GLIBC_TUNABLES"};
    ScriptReading reading = {.variables = variables};
    StrList files = activation_files(environment);
    FOR_EACH (const char *, file, files)
        script_read(&reading, *file);
    *unclear |= reading.is_cut_short;
    for (size_t i = 0; i < COUNT_OF(followed); i++) {
        const char *value = variable_in(reading.variables, followed[i]);
        if (str_contains(value, UNCLEAR))
            *unclear = true;
        else if (value)
            variables = variables_with(variables, followed[i], value);
    }
    StrList path = {0};
    StrList items = str_split(variable_in(reading.variables, "PATH"), ":");
    StrList before = str_split(variable_in(variables, "PATH"), ":");
    FOR_EACH (const char *, item, items)
        if (**item == '/' && !str_contains(*item, UNCLEAR) && !strlist_has(before, *item))
            strlist_add_once(&path, *item);
    strlist_add_once(&path, path_join(environment->root, "bin"));
    strlist_extend(&path, before);
    return variables_with(variables, "PATH", str_join(path, ":"));
}
