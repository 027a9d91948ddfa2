#include "shared/python/layout.h"

#include "shared/base/json.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"

static StrList leave(const Environment *active, StrList variables)
{
    static const char *const names[] = {"PATH", "LD_LIBRARY_PATH", "CUDA_HOME", "CUDA_PATH",
                                        "XLA_FLAGS"};
    variables =
        variables_with(variables_with(variables, "VIRTUAL_ENV", NULL), "CONDA_PREFIX", NULL);
    if (!active->root || active->kind == ENV_SYSTEM)
        return variables;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        StrList items = path_list_items(variable_in(variables, names[i]));
        StrList kept = {0};
        FOR_EACH (const char *, item, items)
            if (!str_contains(path_join(*item, ""), path_join(active->root, "")))
                strlist_add(&kept, *item);
        if (kept.count < items.count)
            variables =
                variables_with(variables, names[i], kept.count > 0 ? path_list_text(kept) : NULL);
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
    bool is_conda = environment->kind == ENV_CONDA;
    variables = leave(active, variables);
    if (is_conda || environment->kind == ENV_VENV || environment->kind == ENV_UV)
        variables =
            variables_with(variables, is_conda ? "CONDA_PREFIX" : "VIRTUAL_ENV", environment->root);
    variables = activation_by_scripts(environment, variables, unclear);
    return is_conda ? with_conda_state(environment->root, variables, unclear) : variables;
}
