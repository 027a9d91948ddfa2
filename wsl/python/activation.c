#include "wsl/python/environment.h"

#include "shared/base/json.h"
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

static StrList leave(const Environment *active, StrList variables)
{
    static const char *const names[] = {"PATH", "LD_LIBRARY_PATH", "CUDA_HOME", "CUDA_PATH",
                                        "XLA_FLAGS"};
    variables =
        variables_with(variables_with(variables, "VIRTUAL_ENV", NULL), "CONDA_PREFIX", NULL);
    if (!active->root || active->kind == ENV_SYSTEM)
        return variables;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        StrList items = str_split(variable_in(variables, names[i]), ":");
        StrList kept = {0};
        FOR_EACH (const char *, item, items)
            if (!str_contains(str_format("%s/", *item), str_format("%s/", active->root)))
                strlist_add(&kept, *item);
        if (kept.count < items.count)
            variables =
                variables_with(variables, names[i], kept.count > 0 ? str_join(kept, ":") : NULL);
    }
    return variables;
}

/* What `conda env config vars set` has stored. */
static StrList with_conda_state(const char *root, StrList variables, bool *unclear)
{
    enum { MOST_STORED = 1000 };
    const char *text = file_text(path_join(root, "conda-meta/state"));
    json_t *state = NULL;
    if (!text || json_parse_object(bytes_of(text), &state))
        return variables;
    if (json_object_size(json_object_get(state, "env_vars")) > MOST_STORED) {
        *unclear = true;
        return variables;
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(state, "env_vars"), name, value)
    {
        variables = variables_with(variables, name, json_string_value(value));
    }
    return variables;
}

StrList activation_apply(const Environment *environment, const Environment *active,
                         StrList variables, bool *unclear)
{
    static const char *const followed[] = {"LD_LIBRARY_PATH", "LD_PRELOAD", "XLA_FLAGS", "CUDA_DIR",
                                           "CUDA_HOME",       "CUDA_PATH",  "PYTHONPATH"};
    bool is_conda = environment->kind == ENV_CONDA;
    variables = leave(active, variables);
    if (is_conda || environment->kind == ENV_VENV || environment->kind == ENV_UV)
        variables =
            variables_with(variables, is_conda ? "CONDA_PREFIX" : "VIRTUAL_ENV", environment->root);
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
    variables = variables_with(variables, "PATH", str_join(path, ":"));
    return is_conda ? with_conda_state(environment->root, variables, unclear) : variables;
}
