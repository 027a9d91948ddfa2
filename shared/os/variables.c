#include "shared/os/variables.h"

#include "shared/os/os.h"

static const char *value_if_named(const char *variable, const char *name)
{
    const char *value = str_after(str_after(variable, name), "=");
    /* Windows ignores the case of a name, and spells PATH as Path. */
    if (!value && os_path_separator == '\\' && str_eq_nocase(str_until(variable, "="), name))
        return str_behind(variable, "=");
    return value;
}

const char *variable_in(StrList variables, const char *name)
{
    FOR_EACH (const char *, variable, variables)
        if (value_if_named(*variable, name))
            return value_if_named(*variable, name);
    return NULL;
}

StrList variables_with(StrList variables, const char *name, const char *value)
{
    StrList changed = {0};
    FOR_EACH (const char *, variable, variables)
        if (!value_if_named(*variable, name))
            strlist_add(&changed, *variable);
    if (value)
        strlist_add(&changed, str_format("%s=%s", name, value));
    return changed;
}

StrList variables_as_changes(StrList variables)
{
    StrList changes = os_variables();
    FOR_EACH (const char *, change, changes)
        *change = str_until(*change, "=");
    strlist_extend(&changes, variables);
    return changes;
}
