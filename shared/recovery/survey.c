/* Keeps each distro's profile, and gathers what recovery.profile judges. */
#include "shared/recovery/store.h"

#include "shared/base/size.h"
#include "shared/base/unicode.h"
#include "shared/checks/checks.h"
#include "shared/os/files.h"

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

static void survey_distro(const char *home, const Facts *facts, Findings findings, bool records,
                          DistroHalf *half)
{
    RecoveryFacts *recovery = &half->recovery;
    Profile now = profile_of(facts, half);
    bool does_work = works(findings, half);
    recovery->searched = true;
    if (records && !inventory_is_empty(&now.inventory))
        recovery->error = store_record(home, store_id(half), &now, does_work);
    /* Without a Windows side the home is on the very disk that could be lost. */
    if (half->facts.platform != PLATFORM_LINUX)
        recovery->unsaved = unsaved_of(home, &now.inventory);
    Generations generations = store_generations(home, store_id(half));
    if (generations.count > 0) {
        recovery->path = generation_file(generations.items);
        recovery->recorded = generations.items[0].recorded;
    }
    FOR_EACH (const Generation, generation, generations) {
        Profile old;
        if (does_work || recovery->last_worked || !generation->has_worked ||
            profile_read(generation_file(generation), &old))
            continue;
        recovery->last_worked = generation->recorded;
        recovery->changes = profile_changes(&old, &now);
    }
}

void recovery_survey(const char *home, Facts *facts, bool records)
{
    Findings findings = checks_run(facts);
    FOR_EACH (DistroHalf, half, facts->distros)
        if (home && half->contact.freshness == FACTS_LIVE && store_id(half) &&
            !str_empty(half->facts.inventory.user))
            survey_distro(home, facts, findings, records, half);
    facts->lost = home ? store_lost(home, facts) : (LostProfiles){0};
    FOR_EACH (DistroHalf, half, facts->distros)
        half->facts.inventory = (Inventory){0};
}
