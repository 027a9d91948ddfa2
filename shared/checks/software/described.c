#include "shared/checks/software/described.h"

#include "shared/base/version.h"
#include "shared/checks/software/package_advice.h"

const char *record_text(const Package *record)
{
    return str_format("%s %s", record->name, record->version);
}

const Framework *torch_of(const DistroFacts *distro)
{
    return python_framework(&distro->python, descriptor_named("torch"));
}

const char *described_text(const DescribedPackage *package)
{
    const char *name = record_text(&package->record);
    return described_came_with_framework(package)
               ? str_format("%s (%s)", described_known(package)->serves, name)
               : name;
}

bool described_is_for_gpu(const DistroFacts *distro, const DescribedPackage *package)
{
    if (described_is_incidental(package) ||
        (described_needs_torch(package) && torch_of(distro)->for_cuda == SEEN_NO))
        return false;
    return !described_is_host(package) || distro->python.tools.nvvm.present == SEEN_YES;
}

bool described_has_trial(const DistroFacts *distro, const DescribedPackage *package)
{
    const KnownPackage *known = described_known(package);
    if (!known->trial_note || !described_is_for_gpu(distro, package) ||
        (known->serves && torch_of(distro)->installed != SEEN_YES))
        return false;
    return !described_came_with_framework(package) ||
           !described_refusal(package, constraints_measured(NULL, distro).newest_sm);
}

const KnownTraits *described_refusal(const DescribedPackage *package, int sm)
{
    const KnownTraits *row =
        KNOWN_TRAIT(described_known(package), package->record.version, lowest_sm);
    return row && sm > 0 && sm < row->lowest_sm ? row : NULL;
}

Recipe recipe_beside_torch(const Subject *subject, StrList requirements)
{
    const Package *torch = package_find(subject->distro->python.packages, "torch");
    if (torch)
        strlist_add(&requirements, str_format("torch==%s", torch->version));
    return recipe_of_requirements(requirements);
}

Action action_set_for_python(const Subject *subject, const char *name, const char *value)
{
    EnvironmentKind kind = subject->distro->python.environment.kind;
    return kind == ENV_VENV || kind == ENV_UV || kind == ENV_CONDA
               ? action_set_for_environment(name, value)
               : action_set_for_user(name, value);
}

void mend_by(Finding *finding, bool advises, Action action)
{
    if (!actions_have(finding->repairs, &action))
        offer(finding, action);
    if (advises)
        advise_action(finding, action);
}

void mend_by_packages(const Subject *subject, Finding *finding, bool advises, Recipe recipe)
{
    offer_packages(subject, finding, recipe);
    if (advises)
        advise_packages(subject, finding, &recipe);
}

/* The version may be NULL. */
static bool can_be_planned(const Subject *subject, const KnownPackage *known, const char *version)
{
    Wishes wishes = {0};
    wishes_add_package(&wishes, known, WISH_NAMED)->version = version;
    Constraints constraints = subject_constraints(subject);
    constraints.python = subject->distro->python.environment.python_version;
    VersionPlan plan;
    return !plan_solve(&wishes, &constraints, &plan) && !plan.may_fail;
}

/* For when no build suits the environment as it is. No index is asked for a name that
 * has no descriptor, since that could be a private one. */
static void propose_way_out(const Subject *subject, Finding *finding, const Package *record)
{
    const KnownPackage *known = known_package_of(record->name);
    const char *release = version_major_minor(record->version);
    if (record->from_conda) {
        advise(finding, TR("With conda, install a build of %s for this environment's CUDA."),
               record->name);
    } else if (!known) {
        advise(finding,
               TR("Install a build of %s that suits this environment, from where it came."),
               record->name);
    } else if (can_be_planned(subject, known, NULL)) {
        advise(finding, TR("No build of %s suits this environment. Give it a new one."),
               known->title);
        propose(finding,
                action_install(can_be_planned(subject, known, release)
                                   ? str_format("%s=%s", known->name, release)
                                   : known->name,
                               new_environment_beside(&subject->distro->python.environment)));
    } else {
        advise(finding, "%s",
               TR("pip and conda have no build that suits this machine. This shows the way out:"));
        advise_wslcuda(finding, IN_DISTRO, "plan %s", known->name);
    }
}

void mend_by_build(const Subject *subject, Finding *finding, bool advises, const Package *record)
{
    Finding proposal = {.id = finding->id, .half = finding->half, .cached_at = finding->cached_at};
    if (record->from_conda || !propose_suitable_build(subject, &proposal, record->name))
        propose_way_out(subject, &proposal, record);
    FOR_EACH (const Action, repair, proposal.repairs)
        mend_by(finding, false, *repair);
    if (!advises)
        return;
    advise(finding, "%s", proposal.advice);
    FOR_EACH (const Action, action, proposal.advised)
        *LIST_ADD(finding->advised) = *action;
}
