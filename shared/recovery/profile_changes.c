#include "shared/recovery/profile.h"

#include "shared/recovery/addresses.h"

static void compare(StrList *changes, const char *what, const char *old, const char *now)
{
    if (!str_eq(old, now))
        strlist_add(changes, str_format("%s %s -> %s", what, str_or(old, TR("none")),
                                        str_or(now, TR("none"))));
}

static const char *toolkits_text(const Inventory *inventory, bool only_active)
{
    StrList texts = {0};
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        if (toolkit->is_active || !only_active)
            strlist_add(&texts, only_active ? toolkit->cuda : inventory_toolkit_text(toolkit));
    return str_join(texts, " + ");
}

/* Returns that very pin, else one of the same package, else NULL. */
static const char *counterpart(StrList sorted, const char *pin)
{
    if (str_eq(strlist_find_start(sorted, pin), pin))
        return pin;
    const char *name = str_until(pin, "= ");
    return str_or(strlist_find_start(sorted, str_format("%s=", name)),
                  strlist_find_start(sorted, str_format("%s ", name)));
}

static StrList sorted_copy(StrList pins)
{
    StrList copy = strlist_from(pins.items, pins.count);
    strlist_sort(&copy);
    return copy;
}

/* An older profile may hold a secret. */
static StrList shared_copy(StrList pins)
{
    StrList copy = {0};
    FOR_EACH (const char *, pin, pins)
        strlist_add(&copy, pin_to_share(*pin));
    return copy;
}

static void compare_pins(StrList *changes, const char *folder, StrList old, StrList now)
{
    const char *what = str_format("%s:", folder);
    StrList sorted_old = sorted_copy(old);
    StrList sorted_now = sorted_copy(now);
    FOR_EACH (const char *, pin, old)
        compare(changes, what, *pin, counterpart(sorted_now, *pin));
    FOR_EACH (const char *, pin, now)
        if (!counterpart(sorted_old, *pin))
            compare(changes, what, NULL, *pin);
}

StrList profile_changes(const Profile *old, const Profile *now)
{
    StrList changes = {0};
    const char *measured[][3] = {{"GPU", old->gpu, now->gpu},
                                 {TR("driver"), old->driver, now->driver},
                                 {"WSL", old->wsl, now->wsl},
                                 {TR("kernel"), old->kernel, now->kernel}};
    for (size_t i = 0; i < COUNT_OF(measured); i++)
        if (!str_empty(measured[i][1]) && !str_empty(measured[i][2]))
            compare(&changes, measured[i][0], measured[i][1], measured[i][2]);
    compare(&changes, TR("toolkits"), toolkits_text(&old->inventory, false),
            toolkits_text(&now->inventory, false));
    compare(&changes, TR("active toolkit"), toolkits_text(&old->inventory, true),
            toolkits_text(&now->inventory, true));
    FOR_EACH (const InventoryEnvironment, before, old->inventory.environments) {
        const InventoryEnvironment *after = inventory_environment(&now->inventory, before->folder);
        compare(&changes, str_format("%s: Python", before->folder), before->python,
                after ? after->python : NULL);
        if (!after)
            continue;
        compare_pins(&changes, before->folder, shared_copy(before->conda), after->conda);
        compare_pins(&changes, before->folder, shared_copy(before->pip), after->pip);
    }
    return changes;
}
