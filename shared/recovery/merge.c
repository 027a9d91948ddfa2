#include "shared/recovery/merge.h"

#include "shared/base/requirement.h"
#include "shared/os/files.h"
#include "shared/recovery/places.h"
#include "shared/recovery/store.h"

#include <string.h>

typedef struct {
    Inventory now;
    Inventory earlier;
    bool is_stranger; /* The look is not by the profile's user. */
    const char *saved;
} Merge;

/* Format 1 does not tell it. */
static const char *home_of(const Inventory *inventory)
{
    const char *user = str_or(inventory->user, "");
    return str_or(inventory->home, str_eq(user, "root") ? "/root" : str_format("/home/%s", user));
}

static const char *whole_path(const char *folder, const char *home)
{
    return str_starts(folder, "~/") ? str_format("%s%s", str_eq(home, "/") ? "" : home, folder + 1)
                                    : folder;
}

static void move_folder(const char **folder, const char *from, const char *to)
{
    const char *whole = whole_path(*folder, from);
    const char *below = path_below(whole, to);
    *folder = str_empty(below) ? whole : str_format("~%s", below);
}

/* Returns a copy in which ~ stands for that user's home. */
static Inventory for_user(const Inventory *inventory, const Inventory *owner)
{
    const char *from = home_of(inventory);
    const char *to = home_of(owner);
    Inventory copy = *inventory;
    if (!str_eq(from, to) &&
        !schema_read(&inventory_schema, schema_write(&inventory_schema, inventory), &copy)) {
        FOR_EACH (InventoryToolkit, toolkit, copy.toolkits)
            move_folder(&toolkit->folder, from, to);
        FOR_EACH (InventoryCheckout, checkout, copy.checkouts)
            move_folder(&checkout->folder, from, to);
        FOR_EACH (InventoryEnvironment, environment, copy.environments) {
            move_folder(&environment->folder, from, to);
            move_folder(&environment->project, from, to);
            FOR_EACH (InventoryEditable, editable, environment->editables)
                move_folder(&editable->folder, from, to);
            FOR_EACH (const char *, setting, environment->settings) {
                const char *folder = str_or(setting_folder(*setting), *setting + strlen(*setting));
                const char *start = str_between(*setting, folder);
                move_folder(&folder, from, to);
                *setting = str_format("%s%s", start, folder);
            }
        }
    }
    copy.user = owner->user;
    copy.home = to;
    return copy;
}

static bool is_stranger(const Inventory *earlier, const Inventory *look)
{
    if (str_empty(earlier->user) || str_eq(earlier->user, "root") ||
        str_eq(earlier->user, look->user))
        return false;
    return str_eq(look->user, "root") || strlist_has(look->accounts, earlier->user);
}

Inventory inventory_for_owner(const Inventory *earlier, const Inventory *look)
{
    return is_stranger(earlier, look) ? for_user(look, earlier) : *look;
}

static bool is_gone(const Merge *merge, const char *folder)
{
    return strlist_has(merge->now.gone, whole_path(folder, home_of(&merge->now)));
}

static InventoryToolkit *toolkit_in(const Inventory *inventory, const char *folder)
{
    FOR_EACH (InventoryToolkit, toolkit, inventory->toolkits)
        if (str_eq(toolkit->folder, folder))
            return toolkit;
    return NULL;
}

static void keep_selection(Inventory *now, const InventoryToolkit *chosen)
{
    InventoryToolkit *same = toolkit_in(now, chosen->folder);
    if (!same || same->is_active)
        return;
    FOR_EACH (InventoryToolkit, toolkit, now->toolkits)
        toolkit->is_active = toolkit == same;
    /* What lies in /usr is on record with the active toolkit. */
    same->cudnn = str_or(same->cudnn, chosen->cudnn);
    same->nccl = str_or(same->nccl, chosen->nccl);
}

static void merge_toolkits(Merge *merge)
{
    Inventory *now = &merge->now;
    bool knows_selection = now->knows_selection && !merge->is_stranger;
    FOR_EACH (const InventoryToolkit, toolkit, merge->earlier.toolkits) {
        if (!str_empty(toolkit->folder) && !toolkit_in(now, toolkit->folder) &&
            !is_gone(merge, toolkit->folder)) {
            InventoryToolkit *kept = LIST_ADD(now->toolkits);
            *kept = *toolkit;
            kept->is_active = false;
        }
    }
    FOR_EACH (const InventoryToolkit, toolkit, merge->earlier.toolkits)
        if (toolkit->is_active && !knows_selection)
            keep_selection(now, toolkit);
}

static StrList lines_where(StrList lines, bool are_options)
{
    StrList chosen = {0};
    FOR_EACH (const char *, line, lines)
        if ((**line == '-') == are_options)
            strlist_add(&chosen, *line);
    return chosen;
}

static bool has_all(StrList lines, StrList wanted)
{
    FOR_EACH (const char *, line, wanted)
        if (!strlist_has(lines, *line))
            return false;
    return true;
}

static bool has_option_like(StrList lines, const char *line)
{
    FOR_EACH (const char *, other, lines)
        if (str_eq(str_until(*other, " "), str_until(line, " ")))
            return true;
    return false;
}

/* A look can see that a file no longer names an index. It cannot see that of a variable, which
 * another terminal may still have. So one that was set when the packages last changed stays, until
 * the variable is seen with another value. */
static void merge_indexes(InventoryEnvironment *now, const InventoryEnvironment *then,
                          bool sees_all)
{
    StrList pins = lines_where(now->pip, false);
    StrList options = lines_where(now->pip, true);
    StrList earlier = lines_where(then->pip, true);
    bool has_changed = !str_eq(str_join(pins, "\n"), str_join(lines_where(then->pip, false), "\n"));
    StrList lasting = {0};
    FOR_EACH (const char *, line, then->variable_indexes)
        if (!sees_all || strlist_has(now->variable_indexes, *line) ||
            !has_option_like(now->variable_indexes, *line))
            strlist_add(&lasting, *line);
    for (size_t i = 0; has_changed && i < now->variable_indexes.count; i++)
        strlist_add_once(&lasting, now->variable_indexes.items[i]);
    FOR_EACH (const char *, line, earlier)
        if (!sees_all || strlist_has(lasting, *line))
            strlist_add_once(&options, *line);
    /* Their order must not depend on who looks. */
    bool keeps_order = !sees_all || lasting.count > now->variable_indexes.count;
    strlist_extend(&pins, keeps_order && has_all(earlier, options) && has_all(options, earlier)
                              ? earlier
                              : options);
    now->pip = pins;
    now->variable_indexes = lasting;
}

static const char *pin_of_package(StrList pins, const char *name)
{
    FOR_EACH (const char *, pin, pins)
        if (str_starts(*pin, name) && str_eq(str_until(*pin, "= "), name))
            return *pin;
    return NULL;
}

static bool is_unchanged(const InventoryEnvironment *now, const InventoryEnvironment *then,
                         const char *package)
{
    const char *pin = pin_of_package(now->pip, package);
    return pin && str_eq(pin, pin_of_package(then->pip, package));
}

/* A wheel in pip's cache is seen only by its user, and only until the cache is emptied. */
static void merge_wheels(const Merge *merge, InventoryEnvironment *now,
                         const InventoryEnvironment *then)
{
    InventoryEnvironment seen = *now;
    now->wheels.items = NULL;
    now->wheels.count = 0;
    FOR_EACH (const InventoryWheel, wheel, seen.wheels)
        *LIST_ADD(now->wheels) = *wheel;
    FOR_EACH (const InventoryWheel, wheel, then->wheels) {
        const char *name = package_name_normalised(str_until(path_name(wheel->name), "-"));
        if (!inventory_wheel_of(now, name) && is_unchanged(now, then, name) &&
            (merge->is_stranger || is_saved(merge->saved, wheel->name)))
            *LIST_ADD(now->wheels) = *wheel;
    }
}

/* A build has no known source only if neither the look nor the record knows one. */
static void drop_closed_gaps(InventoryEnvironment *now, bool has_more_indexes)
{
    InventoryGaps open = {0};
    FOR_EACH (const InventoryGap, gap, now->gaps)
        if (gap->kind != GAP_UNKNOWN_BUILD ||
            !(has_more_indexes || inventory_wheel_of(now, str_until(gap->what, "="))))
            *LIST_ADD(open) = *gap;
    now->gaps = open;
}

static void keep_checkout_of(Merge *merge, const char *folder)
{
    const InventoryCheckout *checkout = inventory_checkout_of(&merge->earlier, folder);
    if (checkout)
        inventory_add_checkout(&merge->now, checkout);
}

static void merge_environments(Merge *merge)
{
    Inventory *now = &merge->now;
    FOR_EACH (const InventoryEnvironment, then, merge->earlier.environments) {
        InventoryEnvironment *seen =
            (InventoryEnvironment *)inventory_environment(now, then->folder);
        if (seen) {
            size_t lines_before = seen->pip.count;
            merge_indexes(seen, then, now->knows_variables && !merge->is_stranger);
            merge_wheels(merge, seen, then);
            drop_closed_gaps(seen, seen->pip.count > lines_before);
        } else if (!is_gone(merge, then->folder)) {
            *LIST_ADD(now->environments) = *then;
            keep_checkout_of(merge, str_or(then->project, then->folder));
            FOR_EACH (const InventoryEditable, editable, then->editables)
                keep_checkout_of(merge, editable->folder);
        }
    }
}

/* A tree on an absent drive still has its remote. */
static void keep_unseen_checkouts(Merge *merge)
{
    FOR_EACH (const InventoryEnvironment, environment, merge->now.environments) {
        FOR_EACH (const InventoryEditable, editable, environment->editables)
            if (!inventory_checkout_of(&merge->now, editable->folder))
                keep_checkout_of(merge, editable->folder);
    }
}

/* So that the look's own lists stay as they are. */
static Inventory with_own_lists(const Inventory *inventory)
{
    Inventory copy = *inventory;
    copy.toolkits.items = NULL;
    copy.environments.items = NULL;
    copy.toolkits.count = copy.environments.count = 0;
    copy.checkouts = (InventoryCheckouts){0};
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        *LIST_ADD(copy.toolkits) = *toolkit;
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        *LIST_ADD(copy.environments) = *environment;
    FOR_EACH (const InventoryCheckout, checkout, inventory->checkouts)
        *LIST_ADD(copy.checkouts) = *checkout;
    return copy;
}

Profile profile_merge(const Profile *earlier, const Profile *look, const char *saved)
{
    Inventory seen = inventory_for_owner(&earlier->inventory, &look->inventory);
    Merge merge = {.now = with_own_lists(&seen),
                   .earlier = earlier->inventory,
                   .is_stranger = is_stranger(&earlier->inventory, &look->inventory),
                   .saved = saved};
    /* With a new user, what lay in the earlier one's home lies there still. */
    if (!str_empty(earlier->inventory.user) && !str_eq(earlier->inventory.user, seen.user))
        merge.earlier = for_user(&earlier->inventory, &seen);
    merge_toolkits(&merge);
    merge_environments(&merge);
    keep_unseen_checkouts(&merge);
    inventory_sort(&merge.now);
    /* Each account has its own list of these. */
    StrList built =
        strlist_from(merge.earlier.built_wheels.items, merge.earlier.built_wheels.count);
    FOR_EACH (const char *, name, seen.built_wheels)
        strlist_add_once(&built, *name);
    merge.now.built_wheels = built;
    if (merge.is_stranger)
        merge.now.gaps = merge.earlier.gaps;
    Profile profile = *look;
    profile.inventory = merge.now;
    profile.wsl_conf = look->wsl_conf ? look->wsl_conf : earlier->wsl_conf;
    return profile;
}
