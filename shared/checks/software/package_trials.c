/* Judges what `verify` ran with the packages beside the frameworks. */
#include "shared/checks/checks.h"

#include "shared/checks/software/described.h"
#include "shared/checks/software/trials.h"

/* Of the checks that judge many packages, only those whose summary is about this one. */
static StrList causes_of(const Subject *subject, const char *name)
{
    StrList causes = STRLIST("gpu.shadowing");
    StrList ids = STRLIST("python.packages", "python.compilers");
    FOR_EACH (const char *, id, ids) {
        const Finding *earlier = earlier_finding(subject, *id);
        if (earlier && str_contains(earlier->summary, name))
            strlist_add(&causes, *id);
    }
    return causes;
}

/* Returns how the summary names it if it worked, or NULL. */
static const char *judge_package(const Subject *subject, Finding *finding,
                                 const DescribedPackage *package, const Trial *trial)
{
    const KnownPackage *known = described_known(package);
    const char *name = record_text(&package->record);
    /* PyTorch trains without torch.compile, and an unconfirmed trial may itself be at fault. */
    bool is_part_of_torch = described_came_with_framework(package);
    bool only_warns = is_part_of_torch || known->unconfirmed.trial_note;
    const char *shown = described_text(package);
    if (!judge_trial(subject, finding, shown, trial, causes_of(subject, name),
                     only_warns ? STATUS_WARN : STATUS_FAIL)) {
        Status unsure = is_part_of_torch ? STATUS_WARN : STATUS_SKIP;
        rate(finding, name, only_warns ? unsure : STATUS_FAIL);
        return NULL;
    }
    rate(finding, name, STATUS_OK);
    if (known->trial_note)
        note(finding, "%s: %s", name, TR(known->trial_note));
    if (str_empty(trial->preloaded_by))
        return shown;
    return str_format(TR("%s (only after %s)"), shown, trial->preloaded_by);
}

void check_verify_packages(const Subject *subject, Finding *finding)
{
    const DistroFacts *distro = subject->distro;
    StrList working = {0}, untried = {0};
    FOR_EACH (const DescribedPackage, package, distro->python.records.described) {
        const Trial *trial = package_trial(&distro->trials, package->descriptor);
        if (!described_has_trial(distro, package))
            continue;
        if (trial->outcome != RUN_WORKED &&
            (trial->outcome == RUN_NOT_TRIED || has_failed(subject, "verify.kernel"))) {
            strlist_add(&untried, described_text(package));
            rate(finding, record_text(&package->record), STATUS_SKIP);
            continue;
        }
        const char *shown = judge_package(subject, finding, package, trial);
        if (shown)
            strlist_add(&working, shown);
    }
    if (working.count > 0)
        pass(finding, TR("These used the GPU: %s."), str_join(working, ", "));
    if (untried.count == 0) {
        if (working.count == 0 && !is_problem(finding->status))
            skip(finding, "%s", TR("There is no other GPU package to try."));
        return;
    }
    const char *cause = has_failed(subject, "verify.kernel") ? "verify.kernel" : "verify.torch";
    const char *text =
        has_failed(subject, cause)
            ? str_format(TR("Not tried, because %s fails: %s."), cause, str_join(untried, ", "))
            : str_format(TR("Not tried, for lack of a working Python or PyTorch: %s."),
                         str_join(untried, ", "));
    if (working.count > 0)
        note(finding, "%s", text);
    else
        skip(finding, "%s", text);
}
