#include "shared/checks/checks.h"

#include "shared/base/size.h"
#include "shared/checks/distro/vm.h"

#include <stdlib.h>
#include <string.h>

/* A replayed report can hold any number of areas of any size, so the sum is bounded. */
static long long plus(long long total, const SwapArea *area)
{
    return size_min(total + size_max(area->bytes, 0), SCHEMA_NUMBER_LIMIT);
}

static long long swap_from_wsl(const SwapFacts *swap)
{
    long long total = 0;
    FOR_EACH (const SwapArea, area, swap->active)
        if (swap_is_from_wsl(area))
            total = plus(total, area);
    return total;
}

static bool matches(const Subject *subject, VmSizes sizes, long long measured)
{
    if (llabs(measured - sizes.swap) <= 2 * MIB)
        return true;
    /* The default follows the VM's memory, whose own default was different in the built-in WSL. */
    return !sizes.swap_is_set && subject->host->wsl.is_inbox &&
           llabs(measured - vm_default_swap(subject->distro->memory.total_bytes)) <= GIB &&
           measured > 0;
}

static void explain_missing_disk(const Subject *subject, Finding *finding)
{
    const SwapTarget *target = &subject->host->machine.swap;
    if (target->folder_present == SEEN_NO) {
        advise(finding,
               TR("The folder for %s does not exist. Create it, or remove swapFile, then restart "
                  "WSL."),
               target->path);
    } else if (target->present == SEEN_YES) {
        note(finding, TR("%s exists, and a stale swap disk can fail to attach."), target->path);
        advise(finding, "%s", TR("Stop WSL, then rename that file, so that WSL makes a new one."));
        const char *fresh = str_format(
            "%.*s-new.vhdx",
            (int)(strlen(target->path) - (str_ends(str_lower(target->path), ".vhdx") ? 5 : 0)),
            target->path);
        Action move = action_set_wslconfig("wsl2.swapFile", fresh);
        move.is_a_choice = true;
        if (str_empty(target->distro))
            offer(finding, move);
    } else {
        note(finding, "%s",
             TR("The swap disk did not attach. A compressed, encrypted or full folder can cause "
                "that."));
        advise(finding, "%s",
               TR("Restart WSL. If the swap stays away, set swapFile to a plain folder on a drive "
                  "with room."));
    }
    propose_restart(subject, finding);
}

void check_swap_active(const Subject *subject, Finding *finding)
{
    const DistroFacts *distro = subject->distro;
    long long measured = swap_from_wsl(&distro->swap);
    const char *has = measured > 0 ? str_format(TR("The VM has %s of swap"), size_text(measured))
                                   : TR("The VM has no swap from WSL");
    VmSizes sizes = configured_sizes(subject);
    if (distro->swap.listed != SEEN_YES) {
        skip(finding, "%s", TR("/proc/swaps could not be read."));
    } else if (!sizes.swap_is_set && sizes.memory <= 0) {
        skip(finding, TR("%s. What .wslconfig asks for is not known."), has);
    } else if (conf_flag(&subject->wslconfig, "wsl2.safeMode", false)) {
        skip_because_of(finding, "host.wslconfig");
    } else if (matches(subject, sizes, measured)) {
        pass(finding, sizes.swap_is_set ? TR("%s, as set.") : TR("%s, WSL's default."), has);
    } else if (measured == 0 && distro->uptime_seconds > 0 &&
               distro->uptime_seconds < SWAP_GRACE_SECONDS) {
        skip(finding, "%s",
             TR("WSL has just started and has not attached its swap yet. Run wslcuda again in a "
                "minute."));
    } else {
        const char *summary =
            str_format(sizes.swap_is_set ? TR("%s, but .wslconfig sets %s.")
                                         : TR("%s, but WSL's default of %s should apply."),
                       has, sizes.swap > 0 ? size_text(sizes.swap) : "0");
        if (skip_if_mismatch_is_told(subject, finding, "wsl2.swap", summary))
            return;
        flag(finding, STATUS_WARN, summary);
        if (measured == 0 && (!config_is_newer_than_vm(subject->host, distro) ||
                              subject->host->machine.swap.folder_present == SEEN_NO))
            explain_missing_disk(subject, finding);
        else
            explain_unapplied_config(subject, finding);
    }
}

static bool returns_at_boot(const SwapFacts *swap, const char *path)
{
    FOR_EACH (const char *, command, swap->boot_commands) {
        StrList words = str_split(*command, " \t\n;&|\"'=");
        bool turns_on_all = strlist_has(words, "-a") || strlist_has(words, "--all");
        if (strlist_has(words, path) || (turns_on_all && strlist_has(swap->fstab_paths, path)))
            return true;
    }
    return false;
}

static void advise_wsl_swap(const Subject *subject, Finding *finding, long long by_hand)
{
    const SwapFacts *swap = &subject->distro->swap;
    long long wanted = size_round_up(size_max(swap_from_wsl(swap) + by_hand, GIB), GIB);
    VmSizes sizes = configured_sizes(subject);
    if (sizes.swap_is_set && sizes.swap >= wanted) {
        finding->awaits_restart = true;
        advise(finding, "%s",
               TR(".wslconfig already sets that much swap, so the hand-made swap can go after "
                  "WSL's next start."));
        return;
    }
    advise(finding, "%s",
           TR("Let WSL provide that swap. It then returns at every start, and also after a "
              "reinstall."));
    propose(finding, action_set_wslconfig("wsl2.swap", size_literal(wanted)));
}

/* Returns the bytes of hand-made swap that is in use and will not come back. */
static long long judge_active(const SwapFacts *swap, Finding *finding, StrList *judged)
{
    long long fleeting = 0;
    FOR_EACH (const SwapArea, area, swap->active) {
        if (swap_is_from_wsl(area))
            continue;
        strlist_add(judged, area->path);
        if (returns_at_boot(swap, area->path)) {
            note(finding,
                 TR("A boot command turns %s on at each start. It is lost if the distro is "
                    "reinstalled."),
                 area->path);
        } else if (str_starts(area->path, "/dev/zram")) {
            skip(finding, TR("Whether a service sets up %s at each start is not known."),
                 area->path);
        } else {
            warn(finding, TR("%s (%s) was turned on by hand, and is gone after the next restart."),
                 area->path, size_text(area->bytes));
            if (strlist_has(swap->fstab_paths, area->path))
                note(finding, "%s",
                     TR("Its line in /etc/fstab does not help: WSL never turns those on."));
            fleeting = plus(fleeting, area);
        }
    }
    return fleeting;
}

void check_swap_persistent(const Subject *subject, Finding *finding)
{
    const SwapFacts *swap = &subject->distro->swap;
    if (swap->listed != SEEN_YES) {
        skip(finding, "%s", TR("/proc/swaps could not be read."));
        return;
    }
    pass(finding, "%s", TR("No swap will be lost in a restart."));
    StrList judged = {0};
    long long by_hand = judge_active(swap, finding, &judged);

    /* Once .wslconfig sets the swap, an unused file is only a leftover. */
    bool is_replaced = configured_sizes(subject).swap_is_set && configured_sizes(subject).swap > 0;
    FOR_EACH (const SwapArea, file, swap->idle_files) {
        strlist_add(&judged, file->path);
        bool in_fstab = strlist_has(swap->fstab_paths, file->path);
        if (returns_at_boot(swap, file->path) ||
            (!in_fstab && (is_replaced || !subject->wslconfig_is_known))) {
            note(finding, TR("The swap file %s (%s) is not in use."), file->path,
                 size_text(file->bytes));
            continue;
        }
        warn(finding,
             in_fstab
                 ? TR("%s (%s) is in /etc/fstab but not in use: WSL never turns those lines on.")
                 : TR("The swap file %s (%s) is not in use: swap made by hand goes with each "
                      "restart."),
             file->path, size_text(file->bytes));
        by_hand = plus(by_hand, file);
    }
    FOR_EACH (const char *, path, swap->fstab_paths)
        if (!strlist_has(judged, *path))
            note(finding, TR("/etc/fstab names the swap %s, which WSL does not turn on."), *path);
    if (finding->status == STATUS_WARN)
        advise_wsl_swap(subject, finding, by_hand);
}
