#include "wsl/os/variables.h"

#include "wsl/os/mounts.h"

#include <string.h>
#include <unistd.h>

static const char *value_if_named(const char *variable, const char *name)
{
    return str_after(str_after(variable, name), "=");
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

StrList variables_of_process(void)
{
    StrList variables = {0};
    for (char **variable = environ; *variable; variable++)
        strlist_add(&variables, *variable);
    return variables;
}

StrList variables_as_changes(StrList variables)
{
    StrList changes = variables_of_process();
    FOR_EACH (const char *, change, changes)
        *change = str_until(*change, "=");
    strlist_extend(&changes, variables);
    return changes;
}

/* WSL appends dozens of Windows' own folders to PATH, and a look into one takes a millisecond. But
 * the user's environment or toolkit can lie on that drive too, as does Docker Desktop's script. */
static bool may_hold_linux_programs(const char *folder, bool follows_system)
{
    StrList words = STRLIST("cuda", "conda", "env", "docker");
    bool is_likely = !follows_system;
    FOR_EACH (const char *, word, words)
        is_likely |= str_contains(str_lower(folder), *word);
    return is_likely && str_ends(folder, "/bin");
}

const char *linux_search_path(StrList variables)
{
    Mounts mounts = mounts_now();
    StrList folders = str_split(variable_in(variables, "PATH"), ":");
    StrList kept = {0};
    FOR_EACH (const char *, folder, folders)
        if (!mounts_on_drive(mounts, *folder) ||
            may_hold_linux_programs(*folder, strlist_has(kept, "/usr/bin")))
            strlist_add_once(&kept, *folder);
    return str_join(kept, ":");
}
