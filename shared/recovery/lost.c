#include "shared/recovery/lost.h"

#include "shared/handshake/cache.h"
#include "shared/recovery/merge.h"
#include "shared/recovery/shortfall.h"
#include "shared/recovery/store.h"

#include <string.h>

static bool is_registered(const HostFacts *host, const char *id)
{
    FOR_EACH (const Registration, distro, host->distros)
        if (str_eq(guid_as_name(distro->guid), id))
            return true;
    return false;
}

static bool has_wsl_conf_of(const Profile *now, const Profile *lost)
{
    StrList present = str_lines(wsl_conf_to_share(str_or(now->wsl_conf, "")));
    StrList wanted = str_lines(lost->wsl_conf);
    FOR_EACH (const char *, line, wanted) {
        const char *start =
            str_contains(*line, "=") ? str_format("%s=", str_until(*line, "=")) : *line;
        bool is_set = false;
        FOR_EACH (const char *, other, present)
            is_set |= str_starts(*other, start);
        if (!is_set)
            return false;
    }
    return true;
}

static StrList missing_in(const Profile *now, const Profile *lost)
{
    Inventory inventory = inventory_for_owner(&lost->inventory, &now->inventory);
    /* Root does not see the user's programs, and they alone make no loss. */
    Profile wanted = *lost;
    if (!str_eq(inventory.user, now->inventory.user))
        wanted.inventory.gaps = (InventoryGaps){0};
    StrList missing = profile_shortfall(&wanted, &inventory);
    if (missing.count == 0 && !has_wsl_conf_of(now, lost))
        strlist_add(&missing, TR("settings of wsl.conf"));
    return missing;
}

/* Another distro may happen to have the same toolkit. It has not the same environments by chance.
 */
static bool may_be_copy(const char *home, const DistroHalf *half, const Profile *lost)
{
    return str_eq_nocase(half->name, lost->distro) || lost->inventory.environments.count > 0 ||
           store_generations(home, store_id(half)).count == 0;
}

static PresentProfile *copy_of(const char *home, const Facts *facts, PresentProfiles present,
                               const Profile *lost)
{
    FOR_EACH (PresentProfile, each, present)
        if (may_be_copy(home, &facts->distros.items[each->half], lost) &&
            missing_in(&each->profile, lost).count == 0)
            return each;
    return NULL;
}

static void describe_loss(const Facts *facts, PresentProfiles present, const Profile *profile,
                          LostProfile *lost)
{
    const Profile *namesake = NULL;
    FOR_EACH (const PresentProfile, each, present)
        namesake = str_eq_nocase(each->profile.distro, lost->distro) ? &each->profile : namesake;
    lost->missing = missing_in(namesake ? namesake : &(Profile){0}, profile);
    lost->release = profile->inventory.release;
    lost->is_unseen = !namesake && registration_find(facts->host.distros, lost->distro);
}

LostProfiles lost_profiles(const char *home, const Facts *facts, PresentProfiles present)
{
    LostProfiles all = {0};
    bool knows = facts->host_contact.freshness == FACTS_LIVE &&
                 facts->host.wsl.distros_listed != SEEN_UNKNOWN;
    StrList ids = knows ? store_ids(home) : (StrList){0};
    FOR_EACH (const char *, id, ids) {
        if (is_registered(&facts->host, *id) || store_is_closed(home, *id))
            continue;
        Generations generations = store_generations(home, *id);
        if (generations.count == 0)
            continue;
        Profile profile;
        LostProfile lost = {.path = generation_file(generations.items),
                            .recorded = generations.items[0].recorded};
        Error error = profile_read(lost.path, &profile);
        PresentProfile *copy = error ? NULL : copy_of(home, facts, present, &profile);
        if (copy) {
            copy->former_id = *id;
            copy->former_path = lost.path;
            continue;
        }
        lost.distro = str_or(profile.distro, "");
        if (error)
            lost.missing = STRLIST(error);
        else
            describe_loss(facts, present, &profile, &lost);
        LostProfile *slot = LIST_ADD(all);
        for (; slot > all.items && strcmp(slot[-1].recorded, lost.recorded) < 0; slot--)
            *slot = slot[-1];
        *slot = lost;
    }
    return all;
}
