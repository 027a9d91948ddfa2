#include "shared/recovery/at_risk.h"

#include "shared/os/files.h"
#include "shared/recovery/addresses.h"
#include "shared/recovery/places.h"
#include "shared/recovery/saved_list.h"
#include "shared/recovery/store.h"

#include <string.h>

static bool outlives_the_distro(const Inventory *inventory, const char *folder)
{
    const char *whole = str_starts(folder, "~/")
                            ? str_format("%s%s", str_or(inventory->home, ""), folder + 1)
                            : folder;
    FOR_EACH (const char *, drive, inventory->drives)
        if (path_below(whole, *drive))
            return true;
    return false;
}

static bool can_be_cloned(const char *saved, const Inventory *inventory, const char *folder)
{
    const InventoryCheckout *checkout = inventory_checkout_of(inventory, folder);
    if (checkout && is_saved(saved, saved_checkout_name(checkout)))
        return true;
    if (!checkout || str_empty(checkout->remote))
        return false;
    const char *path = str_after(checkout->remote, "file://");
    return !path || outlives_the_distro(inventory, path);
}

static void add_of_editables(const char *saved, const Inventory *inventory,
                             const InventoryEnvironment *environment, StrList *losses)
{
    FOR_EACH (const InventoryEditable, editable, environment->editables)
        if (!outlives_the_distro(inventory, editable->folder) &&
            !can_be_cloned(saved, inventory, editable->folder))
            strlist_add_once(
                losses,
                str_format(
                    TR("%s runs from %s, of which no git remote has a copy. Push it to one."),
                    editable->name, editable->folder));
}

static void add_of_line(const Inventory *inventory, const InventoryEnvironment *environment,
                        const char *line, StrList *losses, RecoveryFacts *recovery)
{
    const char *address = pin_address(line);
    if (!address)
        return;
    const char *path = str_behind(address, "file://");
    if (path && !outlives_the_distro(inventory, path) &&
        !inventory_wheel_of(environment, str_until(line, " ")))
        strlist_add_once(losses,
                         str_format(TR("%s installs from %s, which would be lost with the distro. "
                                       "wslcuda save --with-files keeps its packages."),
                                    environment->folder, str_until(path, "@")));
    else if (address_is_withheld(address))
        strlist_add_once(&recovery->remarks,
                         str_format(TR("An address on %s may hold a secret, so only its host is on "
                                       "record. A restore will ask for it."),
                                    address_host(address)));
    else if (str_contains(address, "/whl/nightly/"))
        strlist_add_once(&recovery->remarks,
                         str_format(TR("%s has nightly builds, which their index may not keep. "
                                       "wslcuda save --with-files keeps them."),
                                    environment->folder));
}

/* Then it needs none of its sources. */
static bool has_all_packages_saved(const char *saved, const char *distro,
                                   const InventoryEnvironment *environment)
{
    SavedList list;
    saved_list_read(saved_list_path(saved, distro, environment), &list);
    if (list.packages.count == 0)
        return false;
    ProfilePackages packages = profile_packages(environment);
    FOR_EACH (const ProfilePackage, package, packages)
        if (!package->wheel && !saved_package(list.packages, saved_pin(package)))
            return false;
    return true;
}

static void add_of_environment(const char *saved, const char *distro, const Inventory *inventory,
                               const InventoryEnvironment *environment, RecoveryFacts *recovery)
{
    StrList *losses = environment->has_gpu_package ? &recovery->gaps : &recovery->remarks;
    FOR_EACH (const InventoryWheel, wheel, environment->wheels)
        if (!is_saved(saved, wheel->name))
            strlist_add_once(&recovery->unsaved, path_name(wheel->name));
    FOR_EACH (const InventoryGap, gap, environment->gaps)
        if (gap->kind != GAP_UNKNOWN_BUILD)
            strlist_add(losses, inventory_gap_text(gap, environment->folder));
    add_of_editables(saved, inventory, environment, losses);
    size_t gaps = recovery->gaps.count;
    size_t remarks = recovery->remarks.count;
    FOR_EACH (const InventoryGap, gap, environment->gaps)
        if (gap->kind == GAP_UNKNOWN_BUILD)
            strlist_add(losses, inventory_gap_text(gap, environment->folder));
    const StrList lists[] = {environment->pip, environment->conda};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        FOR_EACH (const char *, line, lists[i])
            if (strchr(*line, ' '))
                add_of_line(inventory, environment, *line, losses, recovery);
    }
    FOR_EACH (const InventorySource, source, environment->sources)
        add_of_line(inventory, environment, source->option, losses, recovery);
    /* A status reads the list only where it could matter. */
    if (recovery->gaps.count + recovery->remarks.count > gaps + remarks &&
        has_all_packages_saved(saved, distro, environment)) {
        recovery->gaps.count = gaps;
        recovery->remarks.count = remarks;
    }
}

void note_what_is_at_risk(const char *saved, const char *distro, const Inventory *inventory,
                          RecoveryFacts *recovery)
{
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        if (toolkit_is_irreplaceable(toolkit) && !str_eq(toolkit->folder, "/usr") &&
            !is_saved(saved, saved_toolkit_name(toolkit)))
            strlist_add_once(&recovery->unsaved, inventory_toolkit_text(toolkit));
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        add_of_environment(saved, distro, inventory, environment, recovery);
    /* A program of pipx's is one command away, which a restore names. */
    FOR_EACH (const InventoryGap, gap, inventory->gaps)
        if (gap->kind != GAP_TOOL)
            strlist_add(&recovery->remarks, inventory_gap_text(gap, NULL));
}
