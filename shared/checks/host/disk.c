#include "shared/checks/checks.h"

#include "shared/base/size.h"
#include "shared/conf/vm.h"

/* A toolkit with cuDNN and one framework takes about this much. */
#define COMFORTABLE_BYTES (10 * GIB)

typedef struct {
    Volume volume;
    StrList holds;
    long long swap_bytes;
    bool has_distro_disk;
} Drive;

typedef LIST(Drive) Drives;

static Drive *drive_holding(Drives *drives, const Volume *volume, const char *what)
{
    Drive *found = NULL;
    FOR_EACH (Drive, drive, *drives)
        if (str_eq_nocase(drive->volume.name, volume->name))
            found = drive;
    if (!found) {
        found = LIST_ADD(*drives);
        found->volume = *volume;
    }
    strlist_add(&found->holds, what);
    return found;
}

static Drives drives_in_use(const Subject *subject, StrList *unmeasured)
{
    const HostFacts *host = subject->host;
    Drives drives = {0};
    FOR_EACH (const Registration, distro, host->distros) {
        if (!str_empty(distro->volume.name))
            drive_holding(&drives, &distro->volume, distro->name)->has_distro_disk |=
                !distro->is_wsl1;
        else if (distro->disk_present != SEEN_NO)
            strlist_add(unmeasured, distro->name);
    }
    if (host->distros.count == 0 && !str_empty(host->install_volume.name))
        drive_holding(&drives, &host->install_volume, TR("a new distro"));
    long long swap = vm_sizes(&subject->wslconfig, host->machine.memory_bytes).swap;
    if (swap > 0 && !str_empty(host->machine.swap.volume.name))
        drive_holding(&drives, &host->machine.swap.volume, TR("the swap"))->swap_bytes = swap;
    return drives;
}

/* Returns whether this drive is now the finding's subject. */
static bool judge_drive(Finding *finding, const Drive *drive)
{
    long long free_bytes = drive->volume.free_bytes;
    const char *state = str_format(TR("%s has only %s free, and holds %s."), drive->volume.name,
                                   size_text(free_bytes), str_join(drive->holds, ", "));
    if (volume_is_nearly_full(&drive->volume)) {
        if (!flag(finding, STATUS_FAIL, state))
            return false;
        advise(finding, "%s",
               TR("Free some space there before you use WSL. A distro whose drive fills up "
                  "turns read-only and can be damaged."));
        return true;
    }
    if (free_bytes < drive->swap_bytes + NEARLY_FULL_BYTES) {
        if (!warn(finding, TR("%s The swap can grow to %s."), state, size_text(drive->swap_bytes)))
            return false;
        advise(finding, "%s", TR("Free some space there, or choose a swap size that fits."));
        advise_wslcuda(finding, ON_EITHER_SIDE, "config recommend");
        return true;
    }
    if (free_bytes >= COMFORTABLE_BYTES || !flag(finding, STATUS_WARN, state))
        return false;
    advise(finding, TR("Free some space there: CUDA with one framework takes about %s."),
           size_text(COMFORTABLE_BYTES));
    return true;
}

static void judge_drives(const Subject *subject, Finding *finding)
{
    StrList unmeasured = {0};
    StrList states = {0};
    Drives drives = drives_in_use(subject, &unmeasured);
    FOR_EACH (const Drive, drive, drives) {
        if (judge_drive(finding, drive) && drive->has_distro_disk) {
            advise(finding, "%s",
                   TR("See what a distro's disk and its caches could give back; disk compact "
                      "returns it."));
            advise_wslcuda(finding, ON_EITHER_SIDE, "disk");
        }
        strlist_add(&states, str_format(TR("%s has %s free."), drive->volume.name,
                                        size_text(drive->volume.free_bytes)));
    }
    if (unmeasured.count > 0)
        skip(finding, TR("The free space could not be read for: %s."), str_join(unmeasured, ", "));
    else if (drives.count > 0 && !is_problem(finding->status))
        pass(finding, "%s", str_join(states, " "));
}

void check_host_disk(const Subject *subject, Finding *finding)
{
    if (subject->host)
        judge_drives(subject, finding);
    FOR_EACH (const DistroHalf, half, subject->facts->distros) {
        if (half_is_live_wsl2(half) && half->facts.root_is_read_only &&
            fail(finding,
                 TR("The file system of %s is read-only, as after a full drive or a disk error."),
                 half->name))
            advise(finding, "%s",
                   TR("Free space on its Windows drive, copy its disk to a safe place, then follow "
                      "https://aka.ms/wsldiskmountrecovery"));
    }
    finding->risks_data = finding->status == STATUS_FAIL;
}
