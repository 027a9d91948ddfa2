#include "shared/checks/checks.h"

enum { MOST_CHANGES = 8, MOST_GAPS = 3 };

/* A lost distro is reported under its namesake, else under the first one. */
static bool is_reported_here(const Subject *subject, const LostProfile *lost)
{
    FOR_EACH (const DistroHalf, half, subject->facts->distros)
        if (str_eq_nocase(half->name, lost->distro))
            return half == subject->half;
    return !subject->half || subject->half == subject->facts->distros.items;
}

static void judge_loss(const Subject *subject, Finding *finding, const LostProfile *lost)
{
    if (lost->is_unseen) {
        if (!warn(finding, TR("%s was reinstalled or moved, and has not been looked at since."),
                  lost->distro))
            return;
        advise(finding, TR("Compare it with its profile of %s, and bring back what it lacks."),
               lost->recorded);
        advise_wslcuda(finding, ON_EITHER_SIDE, "restore");
        return;
    }
    bool is_replaced = registration_find(subject->facts->host.distros, lost->distro);
    const char *missing =
        str_or(str_join(lost->missing, "; "), TR("no toolkit and no environment"));
    if (!warn(finding,
              is_replaced ? TR("%s was reinstalled. Against its profile of %s it lacks: %s.")
                          : TR("%s is gone. Its profile of %s holds: %s."),
              str_or(lost->distro, TR("A distro")), lost->recorded, missing))
        return;
    if (!str_empty(lost->release))
        note(finding, TR("The profile was made on %s."), lost->release);
    if (!is_replaced) {
        advise_on_lost_distro(finding, lost);
        return;
    }
    advise(finding, "%s", TR("Bring it back, or end this warning with wslcuda restore --dismiss."));
    const Registration *distro = subject->registration;
    if (distro && distro->awaits_first_run && distro->starts_as_root != SEEN_NO)
        advise(
            finding, "%s",
            TR("First open the distro once, and choose a user name; or let wslcuda up do both."));
    advise_wslcuda(finding, ON_EITHER_SIDE, "restore");
}

static void judge_changes(const Subject *subject, Finding *finding, const RecoveryFacts *recovery)
{
    const char *failed = NULL;
    for (const Check *check = all_checks(); check->id && !failed; check++)
        failed = has_failed(subject, check->id) ? check->id : NULL;
    if (!failed || recovery->changes.count == 0)
        return;
    StrList shown = {recovery->changes.items, recovery->changes.count < MOST_CHANGES
                                                  ? recovery->changes.count
                                                  : MOST_CHANGES};
    /* The failure has its own check, and this is only a clue to it. */
    pass(finding, TR("Changed since the profile of %s, the last that worked: %s%s"),
         recovery->last_worked, str_join(shown, "; "),
         shown.count < recovery->changes.count ? "; ..." : ".");
}

static void judge_gaps(Finding *finding, const RecoveryFacts *recovery)
{
    StrList shown = {recovery->gaps.items,
                     recovery->gaps.count < MOST_GAPS ? recovery->gaps.count : MOST_GAPS};
    if (shown.count > 0 &&
        !warn(finding, TR("A restore could not bring everything back. %s"), str_join(shown, " ")))
        shown.count = 0;
    else if (shown.count > 0)
        advise(finding, "%s", TR("On Windows, wslcuda backup FILE keeps the whole distro."));
    for (size_t i = shown.count; i < recovery->gaps.count; i++)
        note(finding, "%s", recovery->gaps.items[i]);
    FOR_EACH (const char *, remark, recovery->remarks)
        note(finding, "%s", *remark);
}

void check_recovery_profile(const Subject *subject, Finding *finding)
{
    FOR_EACH (const LostProfile, lost, subject->facts->lost)
        if (is_reported_here(subject, lost))
            judge_loss(subject, finding, lost);
    const RecoveryFacts *recovery = subject->half ? &subject->half->recovery : NULL;
    if (!recovery || !recovery->searched) {
        if (subject->distro && !is_problem(finding->status))
            skip(finding, "%s", TR("A profile is kept only while both sides answer."));
        return;
    }
    if (!str_empty(recovery->error) &&
        warn(finding, TR("The profile could not be kept. %s"), recovery->error))
        advise(finding, "%s", TR("Free some space there, or check the folder's permissions."));
    if (recovery->unsaved.count > 0 &&
        warn(finding, TR("A reinstall would lose what cannot be downloaded again: %s."),
             str_join(recovery->unsaved, "; "))) {
        advise(finding, "%s", TR("Copy it to the Windows drive."));
        advise_wslcuda(finding, IN_DISTRO, "save");
    }
    judge_gaps(finding, recovery);
    if (str_empty(recovery->path) && !is_problem(finding->status))
        skip(finding, "%s", TR("No toolkit or Python environment is on record yet."));
    if (str_empty(recovery->path))
        return;
    pass(finding, TR("The set-up is on record, as of %s."), recovery->recorded);
    note(finding, "%s", TR("wslcuda save --list shows the files."));
    judge_changes(subject, finding, recovery);
}
