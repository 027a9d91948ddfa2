#include "shared/recovery/places.h"

#include "shared/os/files.h"

const char *path_below(const char *path, const char *folder)
{
    const char *rest = str_empty(folder) ? NULL : str_after(path, folder);
    return rest && (!*rest || *rest == '/') ? rest : NULL;
}

static bool is_in_home(const char *folder)
{
    return str_starts(folder, "~/");
}

/* Takes the first of NAME, NAME-2 and so on that is free. */
static const char *take_name(const char *wanted, StrList *taken)
{
    const char *name = wanted;
    for (int number = 2; strlist_has(*taken, name); number++)
        name = str_format("%s-%d", wanted, number);
    strlist_add(taken, name);
    return name;
}

static bool may_move(const InventoryEnvironment *environment)
{
    return environment->kind == ENV_SYSTEM || environment->kind == ENV_PYENV ||
           !is_in_home(environment->folder);
}

const char *environment_spare_folder(const Inventory *profile,
                                     const InventoryEnvironment *environment)
{
    if (!may_move(environment))
        return environment->folder;
    StrList taken = {0};
    FOR_EACH (const InventoryEnvironment, each, profile->environments)
        if (str_starts(each->folder, "~/venvs/"))
            strlist_add(&taken, each->folder);
    FOR_EACH (const InventoryEnvironment, each, profile->environments) {
        if (!may_move(each))
            continue;
        const char *folder = take_name(str_format("~/venvs/%s", path_name(each->folder)), &taken);
        if (str_eq(each->folder, environment->folder))
            return folder;
    }
    return environment->folder;
}

const InventoryEnvironment *environment_counterpart(const Inventory *profile,
                                                    const InventoryEnvironment *environment,
                                                    const Inventory *now)
{
    const InventoryEnvironment *moved =
        inventory_environment(now, environment_spare_folder(profile, environment));
    const InventoryEnvironment *in_place = inventory_environment(now, environment->folder);
    return moved && (!in_place || environment->kind == ENV_SYSTEM) ? moved : in_place;
}

const char *toolkit_new_folder(const Inventory *profile, const InventoryToolkit *toolkit)
{
    StrList taken = {0};
    FOR_EACH (const InventoryToolkit, each, profile->toolkits)
        if (is_in_home(each->folder))
            strlist_add(&taken, each->folder);
    FOR_EACH (const InventoryToolkit, each, profile->toolkits) {
        if (is_in_home(each->folder))
            continue;
        const char *folder = take_name(str_format("~/.local/cuda-%s", each->cuda), &taken);
        if (each == toolkit)
            return folder;
    }
    return toolkit->folder;
}

static bool is_place_of(const Inventory *profile, const InventoryToolkit *toolkit,
                        const InventoryToolkit *present)
{
    return str_eq(toolkit->cuda, present->cuda) &&
           (str_eq(present->folder, toolkit->folder) ||
            str_eq(present->folder, toolkit_new_folder(profile, toolkit)));
}

/* Any toolkit of its version serves, but not for two of the profile's at once. */
const InventoryToolkit *toolkit_counterpart(const Inventory *profile,
                                            const InventoryToolkit *toolkit, const Inventory *now)
{
    FOR_EACH (const InventoryToolkit, present, now->toolkits)
        if (is_place_of(profile, toolkit, present))
            return present;
    if (toolkit != inventory_toolkit(profile, toolkit->cuda))
        return NULL;
    FOR_EACH (const InventoryToolkit, present, now->toolkits) {
        bool serves = str_eq(present->cuda, toolkit->cuda);
        FOR_EACH (const InventoryToolkit, other, profile->toolkits)
            serves &= !is_place_of(profile, other, present);
        if (serves)
            return present;
    }
    return NULL;
}
