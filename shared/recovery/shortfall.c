#include "shared/recovery/shortfall.h"

#include "shared/base/index.h"
#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/recovery/addresses.h"
#include "shared/recovery/places.h"

#include <string.h>

enum { MOST_NAMES_IN_PHRASE = 5 };

static const char *name_in(const char *pin)
{
    return str_lower(str_until(pin, "=<>!~[ "));
}

static ProfilePackage *add_of_pip(ProfilePackages *packages, Index *places, const char *pin)
{
    const char *name = package_name_normalised(name_in(pin));
    if (index_find(places, name) == INDEX_NONE) {
        index_put(places, name, packages->count);
        *LIST_ADD(*packages) = (ProfilePackage){.name = name, .pin = pin};
    }
    return &packages->items[index_find(places, name)];
}

static const char *pin_of(const char *name, const char *version)
{
    return str_empty(version) ? name : str_format("%s==%s", name, version);
}

ProfilePackages profile_packages(const InventoryEnvironment *environment)
{
    ProfilePackages packages = {0};
    Index places = {0};
    FOR_EACH (const char *, pin, environment->conda)
        if (**pin != '-')
            *LIST_ADD(packages) =
                (ProfilePackage){.name = name_in(*pin), .pin = *pin, .is_conda = true};
    FOR_EACH (const char *, pin, environment->pip)
        if (**pin != '-' && **pin != '#')
            add_of_pip(&packages, &places, *pin);
    FOR_EACH (const InventoryWheel, wheel, environment->wheels) {
        const char *file = path_name(wheel->name);
        const char *pin = pin_of(str_until(file, "-"), str_until(str_behind(file, "-"), "-"));
        add_of_pip(&packages, &places, pin)->wheel = wheel;
    }
    FOR_EACH (const InventoryEditable, editable, environment->editables)
        add_of_pip(&packages, &places, pin_of(editable->name, editable->version))->editable =
            editable;
    return packages;
}

bool package_is_installer(const ProfilePackage *package)
{
    return !package->is_conda && (str_eq(package->name, "pip") || str_eq(package->name, "wheel") ||
                                  str_eq(package->name, "setuptools"));
}

/* A pin that was written by hand may leave the end of a version open, and the build. */
static bool has_version(const char *wanted, const char *now)
{
    if (!wanted || strpbrk(wanted, "*,<>") || str_eq_nocase(wanted, now))
        return true;
    const char *release = str_until(now, "+");
    bool are_numbers = !wanted[strspn(wanted, "0123456789.")] && *release &&
                       !release[strspn(release, "0123456789.")];
    return str_eq_nocase(wanted, release) || (are_numbers && version_compare(wanted, release) == 0);
}

static bool is_same_build(const ProfilePackage *wanted, const ProfilePackage *now)
{
    if (wanted->is_conda)
        return str_split(wanted->pin, "=").count < 3 || str_eq(wanted->pin, now->pin);
    if (package_is_installer(wanted) || wanted->editable)
        return true;
    const char *address = pin_address(wanted->pin);
    if (address && pin_address(now->pin))
        return str_eq(address_commit(address), address_commit(pin_address(now->pin))) ||
               !*address_commit(address);
    /* A saved wheel does not tell the address from which it was built. */
    if (address)
        return wanted->wheel != NULL;
    if (now->is_conda)
        return has_version(str_behind(wanted->pin, "=="),
                           str_until(str_behind(now->pin, "="), "="));
    return now->editable || pin_address(now->pin) ||
           has_version(str_behind(wanted->pin, "=="), str_behind(now->pin, "=="));
}

/* conda's names are a set of their own, but what conda has installed serves for a pin of pip's. */
static const char *key_of(const ProfilePackage *package)
{
    return package->is_conda ? str_format("conda %s", package->name) : package->name;
}

static Index places_of(ProfilePackages packages)
{
    Index places = {0};
    for (size_t i = 0; i < packages.count; i++) {
        index_put(&places, key_of(&packages.items[i]), i);
        if (packages.items[i].is_conda)
            index_put(&places, package_name_normalised(packages.items[i].name), i);
    }
    return places;
}

static bool has_gap(InventoryGaps gaps, const char *what)
{
    FOR_EACH (const InventoryGap, gap, gaps)
        if (str_eq(gap->what, what))
            return true;
    return false;
}

EnvironmentShortfall environment_shortfall(const InventoryEnvironment *wanted,
                                           const InventoryEnvironment *now)
{
    EnvironmentShortfall shortfall = {0};
    ProfilePackages packages = profile_packages(wanted);
    ProfilePackages present = now ? profile_packages(now) : (ProfilePackages){0};
    Index places = places_of(present);
    if (now && wanted->conda.count == 0 && !str_eq(wanted->python, now->python))
        strlist_add(&shortfall.changed,
                    str_format(TR("Python %s in place of %s"), now->python, wanted->python));
    FOR_EACH (const ProfilePackage, package, packages) {
        size_t place = index_find(&places, key_of(package));
        if (place >= present.count)
            *LIST_ADD(shortfall.missing) = *package;
        else if (!is_same_build(package, &present.items[place]))
            strlist_add(&shortfall.changed,
                        str_format(TR("%s in place of %s"), pin_to_share(present.items[place].pin),
                                   pin_to_share(package->pin)));
    }
    /* One whose build is unknown has a pin, and so is among the missing. */
    FOR_EACH (const InventoryGap, gap, wanted->gaps)
        if (gap->kind != GAP_UNKNOWN_BUILD && !(now && has_gap(now->gaps, gap->what)) &&
            index_find(&places, package_name_normalised(name_in(gap->what))) == INDEX_NONE)
            *LIST_ADD(shortfall.gaps) = *gap;
    return shortfall;
}

static bool has_add_on(const char *wanted, const char *now)
{
    return str_empty(wanted) || (!str_empty(now) && version_is_of(now, wanted));
}

const char *toolkit_shortfall(const InventoryToolkit *wanted, const InventoryToolkit *now)
{
    if (!now)
        return inventory_toolkit_text(wanted);
    StrList lacking = {0};
    if (!has_add_on(wanted->cudnn, now->cudnn))
        strlist_add(&lacking, str_format("cuDNN %s", wanted->cudnn));
    if (!has_add_on(wanted->nccl, now->nccl))
        strlist_add(&lacking, str_format("NCCL %s", wanted->nccl));
    return lacking.count > 0
               ? str_format(TR("%s of CUDA %s"), str_join(lacking, ", "), wanted->cuda)
               : NULL;
}

InventoryGaps gaps_left(const Inventory *wanted, const Inventory *now)
{
    InventoryGaps left = {0};
    FOR_EACH (const InventoryGap, gap, wanted->gaps)
        if (!has_gap(now->gaps, gap->what))
            *LIST_ADD(left) = *gap;
    return left;
}

static const char *environment_phrase(const InventoryEnvironment *wanted,
                                      const InventoryEnvironment *now)
{
    if (!now)
        return inventory_environment_text(wanted);
    EnvironmentShortfall shortfall = environment_shortfall(wanted, now);
    StrList names = {0};
    FOR_EACH (const ProfilePackage, package, shortfall.missing)
        strlist_add(&names, package->name);
    FOR_EACH (const InventoryGap, gap, shortfall.gaps)
        strlist_add(&names, name_in(gap->what));
    if (shortfall.changed.count > 0)
        strlist_add(&names, TR("the recorded version of some packages"));
    if (names.count > MOST_NAMES_IN_PHRASE)
        return str_format(TR("%s and %zu more in %s"),
                          str_join((StrList){names.items, MOST_NAMES_IN_PHRASE}, ", "),
                          names.count - MOST_NAMES_IN_PHRASE, now->folder);
    return names.count > 0 ? str_format(TR("%s in %s"), str_join(names, ", "), now->folder) : NULL;
}

static void add_if_any(StrList *phrases, const char *phrase)
{
    if (!str_empty(phrase))
        strlist_add(phrases, phrase);
}

StrList profile_shortfall(const Profile *profile, const Inventory *now)
{
    const Inventory *wanted = &profile->inventory;
    StrList phrases = {0};
    FOR_EACH (const InventoryToolkit, toolkit, wanted->toolkits)
        add_if_any(&phrases, toolkit_shortfall(toolkit, toolkit_counterpart(wanted, toolkit, now)));
    FOR_EACH (const InventoryEnvironment, environment, wanted->environments)
        add_if_any(&phrases, environment_phrase(environment,
                                                environment_counterpart(wanted, environment, now)));
    InventoryGaps gaps = gaps_left(wanted, now);
    FOR_EACH (const InventoryGap, gap, gaps)
        strlist_add(&phrases, gap->what);
    StrList tools = {0};
    FOR_EACH (const char *, name, wanted->apt)
        if (!strlist_has(now->apt, *name))
            strlist_add(&tools, *name);
    if (tools.count > 0)
        strlist_add(&phrases, str_format(TR("%s from apt"), str_join(tools, " ")));
    return phrases;
}
