/* The environments that are not active, by the same checks as the active one. */
#include "shared/checks/checks.h"

#include "shared/base/quote.h"
#include "shared/checks/software/toolkit_need.h"

typedef struct {
    const OtherEnvironment *other;
    const Finding *cause; /* Its worst problem, or NULL. */
    bool is_stopped;      /* Some package cannot use the GPU. */
    bool is_unjudged;     /* Of some package that is not known. */
    bool has_working_package;
} Outcome;

typedef LIST(Outcome) Outcomes;

static bool has_rating(const Finding *finding, Status status)
{
    FOR_EACH (const Rating, rating, finding->ratings)
        if (rating->status == status)
            return true;
    return false;
}

static bool has_working_package(const Finding *finding)
{
    return has_rating(finding, STATUS_OK) || has_rating(finding, STATUS_WARN);
}

static Outcome outcome_of(const Subject *subject, const OtherEnvironment *other)
{
    DistroHalf *half = mem_copy(subject->half, sizeof *half);
    half->facts.shell = other->shell;
    half->facts.toolkits = other->toolkits;
    half->facts.python = other->python;
    half->facts.python.sources = subject->distro->python.sources;
    Findings findings = checks_run_on_packages(subject, half);
    Outcome outcome = {.other = other};
    FOR_EACH (const Finding, finding, findings) {
        bool stops = finding->status == STATUS_FAIL || has_rating(finding, STATUS_FAIL);
        if (is_problem(finding->status) && (!outcome.cause || (stops && !outcome.is_stopped)))
            outcome.cause = finding;
        outcome.is_stopped |= stops;
        outcome.is_unjudged |= has_rating(finding, STATUS_SKIP);
        outcome.has_working_package |= has_working_package(finding);
    }
    return outcome;
}

bool environment_is_sound(const DistroFacts *distro, const OtherEnvironment *other)
{
    DistroHalf half = {.name = "", .contact.freshness = FACTS_LIVE, .facts = *distro};
    Subject subject = {.facts = &(Facts){.distros = {&half, 1}},
                       .earlier = &(Findings){0},
                       .half = &half,
                       .distro = distro};
    Outcome outcome = outcome_of(&subject, other);
    half.facts = (DistroFacts){.python = other->python};
    return outcome.has_working_package && !outcome.is_stopped && !outcome.is_unjudged &&
           toolkit_need(&half.facts, &(Constraints){0}).level <= NEED_NONE;
}

static bool has_build(const PythonFacts *python, Seen for_cuda)
{
    FOR_EACH (const Framework, framework, python->frameworks)
        if (framework->for_cuda == for_cuda)
            return true;
    FOR_EACH (const ScannedPackage, package, python->scanned)
        if (package->code.for_cuda == for_cuda)
            return true;
    return false;
}

/* A package that compiles its kernels has no GPU code, and is no CPU build for that. */
static bool has_cpu_builds_alone(const Outcome *outcome)
{
    const PythonFacts *python = &outcome->other->python;
    return has_build(python, SEEN_NO) && !has_build(python, SEEN_YES) &&
           !str_eq(outcome->cause->id, "python.compilers");
}

/* The current folder's is about to be used, so each of its problems counts. Elsewhere, CPU builds
 * alone are taken to be meant, by someone who has the GPU working in another environment. */
static bool is_worth_a_warning(const Outcome *outcome, bool gpu_is_used)
{
    if (!outcome->cause || outcome->other->is_of_folder)
        return outcome->cause;
    return outcome->is_stopped && !(gpu_is_used && has_cpu_builds_alone(outcome));
}

/* Those of wslcuda that give its own status. */
static const char *options_for(const Finding *finding, const char *root)
{
    return half_is_windows(finding->half)
               ? str_format("--os windows --env %s", quote_powershell(root))
               : str_format("--env %s", quote_posix(root));
}

static void warn_of(Finding *finding, const Outcome *outcome)
{
    const char *root = outcome->other->python.environment.root;
    const Finding *cause = outcome->cause;
    if (outcome->is_stopped)
        rate(finding, root, STATUS_FAIL);
    if (!warn(finding, TR("In %s, which is not active: %s"), root, cause->summary))
        return;
    finding->advice = cause->advice;
    /* Its own status has the commands, since only that asks which tools the environment has. */
    if (repair_command(cause))
        advise_wslcuda(finding, IN_DISTRO, "fix %s --env %s", cause->id, quote_posix(root));
    else
        advise_wslcuda(finding, half_is_windows(finding->half) ? ON_WINDOWS : IN_DISTRO, "%s",
                       options_for(finding, root));
    if (!finding->advice)
        advise(finding, "%s", TR("This tells more:"));
}

static void judge_all(const Subject *subject, Finding *finding)
{
    const OtherEnvironments *others = &subject->distro->environments;
    Outcomes outcomes = {0};
    bool gpu_is_used = others->sound.count > 0;
    FOR_EACH (const Finding, earlier, *subject->earlier)
        gpu_is_used |= earlier->half == subject->half && has_working_package(earlier);
    FOR_EACH (const OtherEnvironment, other, others->probed) {
        Outcome outcome = outcome_of(subject, other);
        *LIST_ADD(outcomes) = outcome;
        gpu_is_used |= outcome.has_working_package;
    }
    StrList sound = {0};
    strlist_extend(&sound, others->sound);
    FOR_EACH (const Outcome, outcome, outcomes) {
        const PythonFacts *python = &outcome->other->python;
        const char *root = python->environment.root;
        if (is_worth_a_warning(outcome, gpu_is_used)) {
            warn_of(finding, outcome);
            continue;
        }
        if (outcome->is_unjudged && outcome->other->is_of_folder)
            rate(finding, root, STATUS_SKIP);
        if (outcome->is_stopped)
            note(finding, TR("%s has only CPU builds, which is taken to be meant."), root);
        else if (outcome->cause)
            note(finding, TR("In %s, which is not active: %s"), root, outcome->cause->summary);
        else if (outcome->is_unjudged)
            note(finding, TR("Not all in %s could be judged: see wslcuda %s"), root,
                 options_for(finding, root));
        if (!outcome->is_stopped && !outcome->is_unjudged)
            strlist_add(&sound, root);
    }
    if (is_problem(finding->status))
        return;
    if (sound.count == 1)
        pass(finding, TR("%s can use the GPU."), sound.items[0]);
    else if (sound.count > 1)
        pass(finding, TR("%zu other environments can use the GPU."), sound.count);
    else
        skip(finding, "%s", TR("No other environment is known to use the GPU."));
    if (sound.count > 1)
        note(finding, TR("These are %s."), str_join(sound, ", "));
}

void check_python_environments(const Subject *subject, Finding *finding)
{
    const OtherEnvironments *others = &subject->distro->environments;
    const PythonFacts *python = &subject->distro->python;
    if (!others->searched && python->searched && !python->is_active)
        skip(finding, "%s", TR("Only one environment is looked at, because of --env."));
    if (!others->searched)
        return;
    if (gpu_blocker(subject) &&
        others->probed.count + others->sound.count + others->left_out.count > 0) {
        skip_because_of(finding, gpu_blocker(subject));
        return;
    }
    judge_all(subject, finding);
    if (others->left_out.count == 0)
        return;
    if (!is_problem(finding->status))
        finding->summary =
            str_format(TR("%s Not looked at: %zu."), finding->summary, others->left_out.count);
    note(finding, TR("To save time, these were not looked at; --env does that: %s."),
         str_join(others->left_out, ", "));
}
