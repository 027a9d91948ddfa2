#include "shared/checks/host/start_errors.h"

#include "shared/checks/diagnosis.h"
#include "shared/compat/messages.h"

void note_disk_is_there(Finding *finding, const Registration *distro)
{
    if (distro && distro->disk_present == SEEN_YES)
        note(finding,
             TR("The disk of %s, with your data, is still there: %s. Do not reinstall or "
                "unregister the distro, which would delete it."),
             distro->name, distro->disk_path);
}

void advise_on_missing_system_disk(const Subject *subject, Finding *finding)
{
    note(finding, TR("WSL's own file %s is missing, as happens in a failed update."),
         subject->host->wsl.system_disk_path);
    advise(finding, "%s",
           TR("Copy the distro's disk to a safe place, then repair WSL itself. If the update finds "
              "nothing to do, run the installer from https://github.com/microsoft/WSL/releases"));
    if (may_use_wsl(subject, finding))
        propose(finding, (Action){.kind = ACTION_REPAIR_WSL});
}

static void advise_on_start_error(const Subject *subject, Finding *finding, const char *said)
{
    const KnownError *known = known_error_in(said);
    if (subject->host->wsl.system_disk_present == SEEN_NO) {
        advise_on_missing_system_disk(subject, finding);
    } else if (known && known->stops_distro) {
        note(finding, "%s", TR(known->cause));
        advise_on_known_error(finding, known);
        may_use_wsl(subject, finding);
    } else {
        advise(finding, "%s",
               TR("Copy the distro's disk to a safe place, then restart and update WSL."));
        propose_restart(subject, finding);
        advise_wsl(subject, finding, "--update");
    }
}

static void judge_failed_start(const Subject *subject, Finding *finding, const DistroHalf *half)
{
    const Registration *distro = registration_find(subject->host->distros, half->name);
    if (half_is_being_copied(half)) {
        if (warn(finding, TR("%s is being exported or converted, and starts after that."),
                 half->name))
            advise(finding, "%s", TR("Wait until that has finished, then run wslcuda again."));
    } else if (half->contact.obstacle == OBSTACLE_START_TIMEOUT && distro &&
               distro->awaits_first_run) {
        if (warn(finding,
                 TR("%s waits for its first-run set-up, and starts nothing else meanwhile."),
                 half->name))
            advise(
                finding, "%s",
                TR("Find its window, which asks for a user name and a password, and answer. Then "
                   "run wslcuda again."));
    } else {
        if (fail(finding, TR("%s does not start: %s"), half->name, half->contact.message))
            advise_on_start_error(subject, finding, half->contact.message);
        note_disk_is_there(finding, distro);
    }
}

static void judge_other_processor(Finding *finding, const DistroHalf *half)
{
    if (warn(finding,
             TR("%s could not be examined: it runs no x86-64 programs, as on a PC with an Arm "
                "processor."),
             half->name))
        advise(finding, "%s", TR("wslcuda and the builds that it knows are for x86-64 alone."));
}

void judge_contact(const Subject *subject, Finding *finding, const DistroHalf *half)
{
    const Contact *contact = &half->contact;
    switch (contact->obstacle) {
    case OBSTACLE_WSL_ERROR:
    case OBSTACLE_START_TIMEOUT:
        judge_failed_start(subject, finding, half);
        break;
    case OBSTACLE_NO_PROGRAM:
    case OBSTACLE_NO_HOME:
    case OBSTACLE_NO_REPLY:
        if (str_contains(contact->message, "Exec format error"))
            judge_other_processor(finding, half);
        else if (warn(finding, TR("%s could not be examined. %s"), half->name,
                      obstacle_text(contact, false)))
            advise(finding, "%s",
                   TR("Keep wslcuda and wslcuda.exe together on a Windows drive that the distro "
                      "mounts, or run wslcuda inside the distro."));
        break;
    case OBSTACLE_DISTRO_BUSY:
        if (warn(finding, TR("%s is being installed or removed, or a disk is being compacted."),
                 half->name))
            advise(finding, "%s", TR("Wait until that has finished, then run wslcuda again."));
        break;
    default:
        break;
    }
}
