#include "shared/recovery/survey.h"

#include "shared/base/size.h"
#include "shared/base/unicode.h"
#include "shared/checks/subject.h"
#include "shared/os/files.h"
#include "shared/recovery/at_risk.h"
#include "shared/recovery/lost.h"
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
        .wsl_conf = half->facts.wsl_conf.present == SEEN_UNKNOWN
                        ? NULL
                        : unicode_decode_file(half->facts.wsl_conf.content),
        .inventory = half->facts.inventory};
}

static bool has_failure(Findings findings, const DistroHalf *half)
{
    FOR_EACH (const Finding, finding, findings)
        if ((finding->about_host || finding->half == half) && finding->status == STATUS_FAIL)
            return true;
    return false;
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
        *LIST_ADD(present) = (PresentProfile){.half = i, .profile = profile_of(facts, half)};
        half->recovery.searched = true;
        /* Without a Windows side the home is on the very disk that could be lost. */
        if (half->facts.platform != PLATFORM_LINUX)
            note_what_is_at_risk(store_files(home), half->name, &half->facts.inventory,
                                 &half->recovery);
        note_newest(store_generations(home, store_id(half)), &half->recovery);
    }
    facts->lost = home ? lost_profiles(home, facts, present) : (LostProfiles){0};
    FOR_EACH (DistroHalf, half, facts->distros)
        half->facts.inventory = (Inventory){0};
    return present;
}

static void compare_with_last_working(const char *home, Generations generations,
                                      const Profile *look, RecoveryFacts *recovery)
{
    Profile old;
    const Generation *working = read_last_working(generations, &old);
    if (!working)
        return;
    Profile now = store_completed(home, generations, look);
    recovery->last_worked = working->recorded;
    recovery->changes = profile_changes(&old, &now);
}

void recovery_record(const char *home, PresentProfiles profiles, Findings findings, Facts *facts)
{
    FOR_EACH (const PresentProfile, present, profiles) {
        DistroHalf *half = &facts->distros.items[present->half];
        Recording recording = {.id = store_id(half),
                               .former_id = present->former_id,
                               .look = &present->profile,
                               .works = !has_failure(findings, half) &&
                                        half->facts.gpu.cuda.outcome == RUN_WORKED};
        Error error = store_record(home, &recording);
        if (!error && present->former_id)
            error = store_close(&(LostProfile){.path = present->former_path});
        half->recovery.error = str_or(error, "");
        Generations generations = store_generations(home, recording.id);
        note_newest(generations, &half->recovery);
        /* Changes are only shown as a clue to a failure. */
        if (has_failure(findings, half))
            compare_with_last_working(home, generations, &present->profile, &half->recovery);
    }
}
