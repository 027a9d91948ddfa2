#include "shared/recovery/survey.h"

#include "shared/base/size.h"
#include "shared/base/unicode.h"
#include "shared/checks/subject.h"
#include "shared/os/files.h"
#include "shared/recovery/store.h"

static const char *size_set(const Conf *conf, const char *key)
{
    const ConfEntry *entry = conf_setting(conf, key);
    return entry && entry->value.size % MIB == 0 &&
                   (entry->value.size > 0 || str_eq(key, "wsl2.swap"))
               ? conf_value_literal(&entry->value)
               : NULL;
}

static Profile profile_of(const Facts *facts, const DistroHalf *half)
{
    Conf conf = conf_parse(CONF_WSLCONFIG, facts->host.wslconfig.content);
    const DriverAnswer *cuda = &half->facts.gpu.cuda;
    return (Profile){
        .distro = half->name,
        .memory = size_set(&conf, "wsl2.memory"),
        .swap = size_set(&conf, "wsl2.swap"),
        .gpu = cuda->gpus.count > 0 ? cuda->gpus.items[0].name : NULL,
        .driver = str_or(host_driver_version(&facts->host), distro_driver_version(&half->facts)),
        .wsl = facts->host.wsl.version,
        .kernel = half->facts.kernel,
        .wsl_conf = unicode_decode_file(half->facts.wsl_conf.content),
        .inventory = half->facts.inventory};
}

static bool works(Findings findings, const DistroHalf *half)
{
    FOR_EACH (const Finding, finding, findings)
        if ((finding->about_host || finding->half == half) && finding->status == STATUS_FAIL)
            return false;
    return half->facts.gpu.cuda.outcome == RUN_WORKED;
}

static StrList unsaved_of(const char *home, const Inventory *inventory)
{
    StrList unsaved = {0};
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        if (toolkit_is_irreplaceable(toolkit) && !str_eq(toolkit->folder, "/usr") &&
            !is_saved(store_files(home), saved_toolkit_name(toolkit)))
            strlist_add(&unsaved, inventory_toolkit_text(toolkit));
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments) {
        FOR_EACH (const InventoryWheel, wheel, environment->wheels)
            if (!is_saved(store_files(home), wheel->name))
                strlist_add_once(&unsaved, path_name(wheel->name));
    }
    return unsaved;
}

static void note_newest(Generations generations, RecoveryFacts *recovery)
{
    if (generations.count == 0)
        return;
    recovery->path = generation_file(generations.items);
    recovery->recorded = generations.items[0].recorded;
}

PresentProfiles recovery_survey(const char *home, Facts *facts)
{
    PresentProfiles present = {0};
    for (size_t i = 0; home && i < facts->distros.count; i++) {
        DistroHalf *half = &facts->distros.items[i];
        if (half->contact.freshness != FACTS_LIVE || !store_id(half) ||
            str_empty(half->facts.inventory.user))
            continue;
        *LIST_ADD(present) = (PresentProfile){i, profile_of(facts, half)};
        half->recovery.searched = true;
        /* Without a Windows side the home is on the very disk that could be lost. */
        if (half->facts.platform != PLATFORM_LINUX)
            half->recovery.unsaved = unsaved_of(home, &half->facts.inventory);
        note_newest(store_generations(home, store_id(half)), &half->recovery);
    }
    facts->lost = home ? store_lost(home, facts) : (LostProfiles){0};
    FOR_EACH (DistroHalf, half, facts->distros)
        half->facts.inventory = (Inventory){0};
    return present;
}

static void compare_with_last_working(Generations generations, const Profile *now,
                                      RecoveryFacts *recovery)
{
    FOR_EACH (const Generation, generation, generations) {
        Profile old;
        if (!generation->has_worked || profile_read(generation_file(generation), &old))
            continue;
        recovery->last_worked = generation->recorded;
        recovery->changes = profile_changes(&old, now);
        return;
    }
}

void recovery_record(const char *home, PresentProfiles profiles, Findings findings, Facts *facts)
{
    FOR_EACH (const PresentProfile, present, profiles) {
        DistroHalf *half = &facts->distros.items[present->half];
        bool does_work = works(findings, half);
        if (!inventory_is_empty(&present->profile.inventory))
            half->recovery.error =
                str_or(store_record(home, store_id(half), &present->profile, does_work), "");
        Generations generations = store_generations(home, store_id(half));
        note_newest(generations, &half->recovery);
        if (!does_work)
            compare_with_last_working(generations, &present->profile, &half->recovery);
    }
}
