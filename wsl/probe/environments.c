/* Probes the environments that are not active, each as a terminal would see it that activates it.
 */
#include "wsl/probe/software.h"

#include "shared/checks/checks.h"
#include "shared/python/environment.h"
#include "shared/software/other_environment.h"
#include "wsl/os/linux.h"
#include "wsl/os/mounts.h"
#include "wsl/probe/probes.h"
#include "wsl/probe/sound_environments.h"

/* What was read of an environment's binaries is kept, so each status gets further. */
enum { MOST_KEPT = 12, BUDGET_MS = 1500 };

static StrList roots_on_record(const DistroFacts *facts)
{
    StrList roots = {0};
    FOR_EACH (const InventoryEnvironment, environment, facts->inventory.environments)
        if (environment->has_gpu_package)
            strlist_add(&roots, linux_path_of_typed(environment->folder));
    /* There is no inventory unless Windows is asked. */
    FOR_EACH (const Environment, other, facts->python.others)
        if (other->frameworks.count > 0)
            strlist_add(&roots, other->root);
    return roots;
}

typedef struct {
    const DistroFacts *facts;
    int timeout_seconds;
    long long deadline;
    StrList seen;
    SoundEnvironments sound;
    OtherEnvironments others;
} Round;

static bool is_worth_the_time(const Round *round, const char *root, bool is_of_folder)
{
    const DistroFacts *facts = round->facts;
    if (round->others.probed.count == MOST_KEPT || os_monotonic_ms() > round->deadline)
        return false;
    return is_of_folder ||
           (facts->gpu.cuda.outcome == RUN_WORKED &&
            !(facts->platform == PLATFORM_WSL2 && mounts_on_drive(mounts_now(), root)));
}

static void consider(Round *round, const char *folder, bool is_of_folder)
{
    Environment environment =
        strlist_has(round->seen, folder) ? (Environment){0} : environment_at(folder);
    const char *root = environment.root;
    if (!root || strlist_has(round->seen, root))
        return;
    strlist_add(&round->seen, root);
    if (!is_of_folder && sound_environments_take(&round->sound, root)) {
        strlist_add(&round->others.sound, root);
        return;
    }
    if (!is_worth_the_time(round, root, is_of_folder)) {
        strlist_add(&round->others.left_out, root);
        return;
    }
    OtherEnvironment other =
        probe_other_environment(round->facts, &environment, is_of_folder, round->timeout_seconds);
    if (!is_of_folder && environment_is_sound(round->facts, &other)) {
        sound_environments_put(&round->sound, &other);
        strlist_add(&round->others.sound, root);
    } else if (has_gpu_package(&other.python)) {
        *LIST_ADD(round->others.probed) = other;
    }
}

OtherEnvironments probe_other_environments(const DistroFacts *facts, int timeout_seconds)
{
    /* A driver that hangs has used up the time for which Windows waits. */
    if (!facts->python.searched || facts->gpu.cuda.outcome == RUN_HUNG)
        return (OtherEnvironments){0};
    Round round = {.facts = facts,
                   .timeout_seconds = timeout_seconds,
                   .deadline = os_monotonic_ms() + BUDGET_MS,
                   .seen = STRLIST(str_or(facts->python.environment.root, "")),
                   .sound = sound_environments_load(facts),
                   .others.searched = true};
    StrList of_folder = roots_of_project(facts->shell.folder);
    StrList on_record = roots_on_record(facts);
    FOR_EACH (const char *, root, of_folder)
        consider(&round, *root, true);
    FOR_EACH (const char *, root, on_record)
        consider(&round, *root, false);
    sound_environments_store(&round.sound);
    return round.others;
}
