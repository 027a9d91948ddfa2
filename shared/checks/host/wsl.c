#include "shared/checks/checks.h"

#include "shared/base/quote.h"
#include "shared/base/version.h"
#include "shared/checks/host/start_errors.h"
#include "shared/data/milestones.h"
#include "shared/plan/distro_release.h"

static void advise_virtualisation(Finding *finding)
{
    advise(finding, "%s",
           TR("Turn on Intel VT-x or AMD SVM in the PC's firmware settings. Save your work: "
              "this command, as administrator, reboots straight into them."));
    advise_command(finding, ON_WINDOWS, "shutdown /r /fw /t 0");
}

/* For a PC with no distro. `by_hand` is the command of wsl.exe that comes next. */
static void advise_up(const Subject *subject, Finding *finding, const char *by_hand)
{
    if (!may_use_wsl(subject, finding))
        return;
    note(finding, TR("By hand, the next command is: %s"), by_hand);
    if (subject->facts->lost.count > 0) {
        advise_on_lost_distro(finding, subject->facts->lost.items);
        return;
    }
    advise(finding, "%s",
           TR("One command installs all that is missing, from WSL and Ubuntu to PyTorch. It shows "
              "the way and asks first."));
    advise_wslcuda(finding, ON_WINDOWS, "up");
}

static void advise_platform(const Subject *subject, Finding *finding)
{
    const char *command = "wsl --install --no-distribution";
    if (subject->host->distros.count == 0) {
        advise_up(subject, finding, command);
        return;
    }
    advise(finding, "%s", TR("Turn it on, then reboot Windows."));
    advise_command(finding, ON_WINDOWS, "%s", command);
}

/* Any servicing sets that mark, so it proves nothing of WSL. */
static void note_any_reboot(Finding *finding, const WslInstall *wsl)
{
    if (wsl->reboot_pending)
        note(finding, "%s",
             TR("Windows waits for a reboot. If you have just run this command, reboot now."));
}

/* Returns whether something stands in the way of every distro. */
static bool judge_installation(const Subject *subject, Finding *finding)
{
    const WslInstall *wsl = &subject->host->wsl;
    long long build = subject->host->windows_build;
    if (wsl->forbidden_by_policy) {
        fail(finding, "%s", TR("A policy of your organisation forbids WSL."));
        advise(finding, "%s",
               TR("Ask the administrator to set AllowWSL under HKLM\\Software\\Policies\\WSL."));
    } else if (wsl->virtualisation == SEEN_NO) {
        fail(finding, "%s", TR("Virtualisation is turned off, and WSL2 needs it."));
        advise_virtualisation(finding);
    } else if (wsl->installed == SEEN_NO && build > 0 &&
               build < FIRST_WINDOWS_BUILD_WITH_WSL_INSTALL) {
        skip_because_of(finding, "host.windows");
    } else if (wsl->installed == SEEN_NO) {
        fail(finding, "%s", TR("WSL is not installed."));
        advise_platform(subject, finding);
        note_any_reboot(finding, wsl);
    } else if (wsl->awaits_restart) {
        fail(finding, "%s", TR("WSL is installed, and Windows waits for a reboot."));
        advise(
            finding, "%s",
            TR("Save your work and reboot. If you have no distro yet, wslcuda up then goes on."));
        advise_command(finding, ON_WINDOWS, "shutdown /r /t 0");
    } else if (wsl->platform_enabled == SEEN_NO) {
        fail(finding, "%s",
             TR("The Windows feature Virtual Machine Platform is off, and WSL2 needs it."));
        advise_platform(subject, finding);
        note_any_reboot(finding, wsl);
    } else {
        return false;
    }
    return true;
}

static const DistroHalf *half_of(const Subject *subject, const Registration *distro)
{
    FOR_EACH (const DistroHalf, half, subject->facts->distros)
        if (str_eq_nocase(half->name, distro->name))
            return half;
    return NULL;
}

/* A copy becomes a new distro. Neither the found disk nor the old registration is touched. */
static void advise_on_found_disks(const Subject *subject, Finding *finding,
                                  const Registration *distro)
{
    StrList disks = subject->host->stray_disks;
    const char *name = str_format("%s-found", distro->name);
    FOR_EACH (const char *, disk, disks)
        note(finding, TR("A disk that no distro uses: %s"), *disk);
    if (registration_find(subject->host->distros, name)) {
        advise(finding,
               TR("A found disk was imported as %s. If that has your files, make it the default."),
               name);
        advise_wsl(subject, finding, str_format("--set-default %s", quote_powershell(name)));
        return;
    }
    advise(finding, "%s",
           TR("A disk that was found may be this one. Import a copy of it as a new distro."));
    if (!may_use_wsl(subject, finding))
        return;
    Action import = {.kind = ACTION_IMPORT_DISK,
                     .import = {name, disks.items[0], distro->is_default ? distro->name : NULL}};
    advise_action(finding, import);
    if (disks.count == 1)
        offer(finding, import);
}

static void judge_disk(const Subject *subject, Finding *finding, const Registration *distro)
{
    const DistroHalf *half = half_of(subject, distro);
    if (distro->disk_present != SEEN_NO || distro->is_busy ||
        (half && half->contact.freshness == FACTS_LIVE))
        return;
    const char *summary =
        str_format(TR("The disk of %s is missing: %s"), distro->name, distro->disk_path);
    if (!half) {
        note(finding, "%s", summary);
    } else if (!flag(finding, STATUS_FAIL, summary)) {
        return;
    } else if (subject->host->stray_disks.count > 0) {
        advise_on_found_disks(subject, finding, distro);
    } else {
        advise(finding, "%s",
               TR("Look for it on other drives before you give it up. Move a disk that you find "
                  "back to that path."));
        advise_command(
            finding, ON_WINDOWS,
            "Get-PSDrive -PSProvider FileSystem | ForEach-Object { Get-ChildItem $_.Root "
            "-Filter *.vhdx -Recurse -Force -ErrorAction Ignore }");
    }
}

/* A bare Ubuntu is the newest release, and may not be the one that was lost. */
static const char *command_for_first_distro(const Subject *subject)
{
    const LostProfile *lost = subject->facts->lost.count > 0 ? subject->facts->lost.items : NULL;
    const DistroRelease *release = lost ? distro_release_of(lost->release) : NULL;
    if (!release || str_empty(lost->distro))
        return "wsl --install -d Ubuntu";
    return str_format("wsl --install -d %s --name %s", release->name,
                      quote_powershell(lost->distro));
}

static bool wsl2_runs(const Subject *subject)
{
    FOR_EACH (const DistroHalf, half, subject->facts->distros)
        if (half_is_live_wsl2(half))
            return true;
    return false;
}

static const char *release_text(const WslInstall *wsl)
{
    if (version_is_valid(wsl->version))
        return str_format("WSL %s", wsl->version);
    return wsl->is_inbox ? TR("The WSL built into Windows") : "WSL";
}

static void judge_wsl(const Subject *subject, Finding *finding)
{
    const HostFacts *host = subject->host;
    StrList names = {0};
    FOR_EACH (const Registration, distro, host->distros)
        if (!registration_is_internal(distro) || half_of(subject, distro))
            strlist_add(&names, distro->is_default && host->distros.count > 1
                                    ? str_format(TR("%s (default)"), distro->name)
                                    : distro->name);

    if (!wsl2_runs(subject) && judge_installation(subject, finding)) {
        FOR_EACH (const Registration, distro, host->distros)
            note_disk_is_there(finding, distro);
        return;
    }
    if (host->wsl.distros_listed != SEEN_YES) {
        skip(finding, "%s", TR("The list of distros could not be read."));
        return;
    }
    if (names.count == 0 && subject->facts->distros.count > 0) {
        skip(finding, "%s",
             TR("This distro is not on the list that Windows gave, which is old or another "
                "account's."));
        return;
    }
    if (names.count == 0) {
        warn(finding, TR("%s is installed, with no distro yet."), release_text(&host->wsl));
        advise_up(subject, finding, command_for_first_distro(subject));
        return;
    }
    FOR_EACH (const Registration, distro, host->distros)
        judge_disk(subject, finding, distro);
    FOR_EACH (const DistroHalf, half, subject->facts->distros)
        judge_contact(subject, finding, half);
    if (!is_problem(finding->status) && host->wsl.system_disk_present == SEEN_NO &&
        !wsl2_runs(subject)) {
        warn(finding, "%s", TR("WSL's installation is incomplete, so distros may not start."));
        advise_on_missing_system_disk(subject, finding);
        FOR_EACH (const Registration, distro, host->distros)
            note_disk_is_there(finding, distro);
    }
    if (!is_problem(finding->status))
        pass(finding, TR("%s, with %s."), release_text(&host->wsl), str_join(names, ", "));
}

void check_host_wsl(const Subject *subject, Finding *finding)
{
    const HostFacts *host = subject->host;
    judge_wsl(subject, finding);
    if (subject->facts->distros.count == 0 &&
        (host->native.toolkits.count > 0 || host->native.has_gpu_packages))
        note(finding, "%s",
             TR("This PC has CUDA software on Windows itself, which needs no WSL. To judge that: "
                "wslcuda status --os windows"));
}
