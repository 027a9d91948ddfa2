#include "shared/recovery/last_working.h"

#include "shared/base/requirement.h"
#include "shared/os/files.h"
#include "shared/recovery/store.h"

static const char *name_of_pin(const char *pin)
{
    return *pin == '-' ? NULL : package_name_normalised(str_until(pin, "= "));
}

static StrList package_names(const InventoryEnvironment *environment)
{
    StrList names = {0};
    FOR_EACH (const char *, pin, environment->pip)
        strlist_add(&names, name_of_pin(*pin));
    FOR_EACH (const char *, pin, environment->conda)
        strlist_add(&names, name_of_pin(*pin));
    FOR_EACH (const InventoryEditable, editable, environment->editables)
        strlist_add(&names, editable->name);
    return names;
}

static bool has_all_packages(StrList pins, StrList wanted)
{
    FOR_EACH (const char *, pin, wanted)
        if (name_of_pin(*pin) && !strlist_has(pins, *pin))
            return false;
    return true;
}

static void complete_environment(InventoryEnvironment *now, const InventoryEnvironment *then,
                                 LastWorking *result)
{
    StrList present = package_names(now);
    StrList earlier = package_names(then);
    StrList lacking = {0};
    FOR_EACH (const char *, name, earlier)
        if (*name && !strlist_has(present, *name))
            strlist_add(&lacking, *name);
    if (lacking.count == 0)
        return;
    const char *text = str_format(TR("%s in %s"), str_join(lacking, ", "), now->folder);
    if (!str_eq(now->python, then->python) || now->editables.count > then->editables.count ||
        !has_all_packages(then->pip, now->pip) || !has_all_packages(then->conda, now->conda)) {
        strlist_add(&result->passed_over, text);
        return;
    }
    strlist_add(&result->added, text);
    *now = *then;
}

static void complete(Inventory *now, const Inventory *then, LastWorking *result)
{
    bool has_active = false;
    FOR_EACH (const InventoryToolkit, toolkit, now->toolkits)
        has_active |= toolkit->is_active;
    FOR_EACH (InventoryToolkit, toolkit, then->toolkits) {
        InventoryToolkit *present = (InventoryToolkit *)inventory_toolkit(now, toolkit->cuda);
        const char *before = present ? inventory_toolkit_text(present) : NULL;
        toolkit->is_active &= !has_active;
        if (!present)
            *(present = LIST_ADD(now->toolkits)) = *toolkit;
        present->cudnn = str_or(present->cudnn, toolkit->cudnn);
        present->nccl = str_or(present->nccl, toolkit->nccl);
        if (!str_eq(before, inventory_toolkit_text(present)))
            strlist_add(&result->added, inventory_toolkit_text(present));
    }
    FOR_EACH (const InventoryEnvironment, environment, then->environments) {
        const InventoryEnvironment *present = inventory_environment(now, environment->folder);
        if (present) {
            complete_environment((InventoryEnvironment *)present, environment, result);
            continue;
        }
        *LIST_ADD(now->environments) = *environment;
        strlist_add(&result->added, inventory_environment_text(environment));
    }
    for (size_t i = 0; result->added.count > 0 && i < then->checkouts.count; i++)
        inventory_add_checkout(now, &then->checkouts.items[i]);
}

LastWorking profile_add_last_working(Profile *profile)
{
    Generations generations = generations_in(path_parent(profile->folder));
    if (generations.count == 0 || generations.items[0].has_worked ||
        !str_eq_nocase(path_name(generations.items[0].folder), path_name(profile->folder)))
        return (LastWorking){0};
    Profile working;
    const Generation *generation = read_last_working(generations, &working);
    LastWorking result = {0};
    if (generation)
        complete(&profile->inventory, &working.inventory, &result);
    if (generation && result.added.count + result.passed_over.count > 0) {
        result.path = generation_file(generation);
        result.recorded = generation->recorded;
    }
    return result;
}
