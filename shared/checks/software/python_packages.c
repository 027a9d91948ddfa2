/* Every package with GPU code beside the frameworks. */
#include "shared/checks/checks.h"

#include "shared/checks/software/described.h"
#include "shared/checks/software/loading.h"
#include "shared/checks/software/package_records.h"
#include "shared/checks/software/scanned_packages.h"

static Status rating_so_far(const Finding *finding, const char *name)
{
    FOR_EACH (const Rating, rating, finding->ratings)
        if (str_eq(rating->name, name))
            return rating->status;
    return STATUS_OK;
}

/* Its faults would only repeat those of python.torch. */
static bool rests_on_broken_torch(const Subject *subject, const ScannedPackage *package)
{
    const ScannedPackage *torch = scanned_package_find(subject->distro->python.scanned, "torch");
    return package->code.needs_torch &&
           (has_failed(subject, "python.torch") || (torch && torch->code.unreadable.count > 0) ||
            torch_of(subject->distro)->for_cuda == SEEN_NO);
}

typedef struct {
    StrList sound, doubts;
    StrList side_matters; /* The details of sound packages, which would crowd a fault of another. */
} Outcome;

static void judge_package(const Subject *subject, Finding *finding, const ScannedPackage *package,
                          Outcome *outcome)
{
    const char *name = scanned_package_text(subject, package);
    Finding trial = {.id = finding->id, .half = finding->half};
    Judging judging = {subject,           &trial, name, package->code, .package = package,
                       .worst = STATUS_OK};
    if (package->code.for_cuda != SEEN_YES) {
        note_idle_files(&judging);
        strlist_extend(&outcome->side_matters, trial.details);
        return;
    }
    if (rating_so_far(finding, name) == STATUS_FAIL)
        return;
    if (rests_on_broken_torch(subject, package)) {
        strlist_add(&outcome->doubts,
                    str_format(TR("%s waits for PyTorch: see python.torch."), name));
        return;
    }
    judge_code(&judging);
    if (is_problem(trial.status)) {
        judging.finding = finding;
        judge_code(&judging);
    } else {
        strlist_extend(&outcome->side_matters, trial.details);
    }
    bool is_doubted = judging.doubt && judging.worst != STATUS_FAIL;
    rate(finding, name, is_doubted ? STATUS_SKIP : judging.worst);
    if (is_doubted)
        strlist_add(&outcome->doubts, judging.doubt);
    else if (judging.worst == STATUS_FAIL && !is_problem(finding->status))
        strlist_add(&outcome->doubts,
                    str_format(TR("%s lacks a cuDNN: see cudnn.installed."), name));
    else if (rating_so_far(finding, name) == STATUS_OK)
        strlist_add(&outcome->sound, name);
}

static void sum_up(const Subject *subject, Finding *finding, Outcome outcome)
{
    const char *root = subject->distro->python.environment.root;
    const char *sound = str_join(outcome.sound, ", ");
    Constraints constraints = subject_constraints(subject);
    bool knows_gpu =
        !gpu_blocker(subject) && !str_empty(constraints.driver_cuda) && constraints.oldest_sm > 0;
    if (!is_problem(finding->status))
        strlist_extend(&finding->details, outcome.side_matters);
    size_t told = 0;
    if (!is_problem(finding->status) && outcome.doubts.count > 0)
        skip(finding, "%s", outcome.doubts.items[told++]);
    for (size_t i = told; i < outcome.doubts.count; i++)
        note(finding, "%s", outcome.doubts.items[i]);
    if (!knows_gpu)
        FOR_EACH (const char *, name, outcome.sound)
            rate(finding, *name, STATUS_SKIP);
    if (is_problem(finding->status) || told > 0) {
        if (outcome.sound.count > 0)
            note(finding, TR("No fault was found in %s."), sound);
    } else if (outcome.sound.count == 0) {
        skip(finding, TR("No other package in %s has GPU code."), root);
    } else if (knows_gpu) {
        pass(finding, TR("No fault was found in %s."), sound);
    } else {
        skip(finding,
             TR("The libraries of %s are in place. It was not judged against the GPU: see %s."),
             sound, str_or(gpu_blocker(subject), "gpu.cuda"));
    }
}

void check_python_packages(const Subject *subject, Finding *finding)
{
    const PythonFacts *python = &subject->distro->python;
    if (python->searched && str_empty(python->environment.root))
        skip(finding, "%s", TR("There is no Python on PATH."));
    if (!python->searched || !python->is_scanned)
        return;
    if (python->python_is_missing) {
        skip(finding, TR("The Python that made %s is gone."), python->environment.root);
        return;
    }
    judge_package_records(subject, finding);
    Outcome outcome = {0};
    FOR_EACH (const ScannedPackage, package, python->scanned)
        if (!descriptor_named(package->descriptor))
            judge_package(subject, finding, package, &outcome);
    judge_package_settings(subject, finding);
    sum_up(subject, finding, outcome);
}
