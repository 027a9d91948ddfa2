#include "shared/checks/software/package_records.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/checks/software/described.h"
#include "shared/compat/toolkit.h"
#include "shared/os/files.h"

/* Each rule returns whether it found the package's fault, after which the others would only repeat
 * it. */
typedef bool Rule(const Subject *subject, Finding *finding, const DescribedPackage *package);

/* For a fault that keeps the package from the GPU. Returns whether to advise. */
static bool stop(Finding *finding, const DescribedPackage *package, Status status,
                 const char *summary)
{
    rate(finding, record_text(&package->record), STATUS_FAIL);
    return flag(finding, status, summary);
}

static bool judge_oldest_gpu(const Subject *subject, Finding *finding,
                             const DescribedPackage *package)
{
    Constraints constraints = subject_constraints(subject);
    const KnownTraits *row = described_refusal(package, constraints.oldest_sm);
    if (!row)
        return false;
    const char *name = record_text(&package->record);
    const char *summary =
        str_format(row->unconfirmed.lowest_sm
                       ? TR("%s probably needs compute capability %s or later, and a GPU has %s.")
                       : TR("%s needs compute capability %s or later, and a GPU has %s."),
                   name, capability_of(row->lowest_sm), capability_of(constraints.oldest_sm));
    if (described_came_with_framework(package) ||
        !described_refusal(package, constraints.newest_sm)) {
        note(finding, "%s", summary);
        return false;
    }
    if (row->unconfirmed.lowest_sm) {
        rate(finding, name, STATUS_WARN);
        if (warn(finding, "%s", summary))
            advise(finding, TR("%s tells for sure."), verify_command(subject));
        mark_fault(finding, FAULT_KERNELS);
        return true;
    }
    bool advises = stop(finding, package, STATUS_FAIL, summary);
    mark_fault(finding, FAULT_KERNELS);
    if (advises)
        advise(finding, "%s",
               TR("No build of it runs there. Uninstall it, so that programs do without it."));
    if (!package->record.from_conda &&
        package_is_of_environment(&subject->distro->python, package->record.site))
        mend_by_packages(subject, finding, advises,
                         (Recipe){.removals = STRLIST(package->record.name)});
    return true;
}

/* Only where the descriptor says that its GPU code would be in its binaries. */
static bool binaries_are_for_cpu(const PythonFacts *python, const DescribedPackage *package)
{
    const KnownPackage *known = described_known(package);
    const ScannedPackage *scanned = scanned_package_find(python->scanned, known->name);
    return KNOWN_TRAIT(known, package->record.version, shares_with_torch) &&
           known->binaries.count > 0 && scanned && scanned->code.for_cuda == SEEN_NO &&
           scanned->code.unreadable.count == 0 && scanned->code.idle_files.count == 0;
}

static bool judge_cpu_build(const Subject *subject, Finding *finding,
                            const DescribedPackage *package)
{
    /* conda's builds carry no label. */
    if (package->for_cuda != SEEN_NO &&
        !(package->record.from_conda && binaries_are_for_cpu(&subject->distro->python, package)))
        return false;
    const char *summary =
        str_format(TR("%s is a CPU-only build. Installing CUDA will not change that."),
                   record_text(&package->record));
    mend_by_build(subject, finding, stop(finding, package, STATUS_WARN, summary), &package->record);
    mark_fault(finding, FAULT_CPU_BUILD);
    return true;
}

/* With a PyTorch that must be replaced, the packages on top of it move too. */
static bool torch_is_settled(const Subject *subject, const DescribedPackage *package)
{
    const Framework *torch = torch_of(subject->distro);
    return torch->for_cuda == SEEN_YES && !str_empty(torch->cuda) &&
           !has_failed(subject, "python.torch") &&
           !(torch->from_conda && package->record.from_conda);
}

/* python.torch finds that, and its repair mends the build too. */
static bool is_companion_of_other_release(const Subject *subject, const Package *record)
{
    const Package *listed = package_find(subject->distro->python.packages, record->name);
    if (!listed || !descriptor_of_package(record->name))
        return false;
    FOR_EACH (const char *, text, listed->requirements) {
        Requirement pin = requirement_parse(*text);
        if (str_eq(pin.name, "torch") &&
            !version_satisfies(torch_of(subject->distro)->version, pin.specifier))
            return true;
    }
    return false;
}

static bool judge_against_torch(const Subject *subject, Finding *finding,
                                const DescribedPackage *package)
{
    const Package *record = &package->record;
    const KnownPackage *known = described_known(package);
    const Framework *torch = torch_of(subject->distro);
    if (!torch_is_settled(subject, package) || is_companion_of_other_release(subject, record))
        return false;
    const KnownTraits *shared = KNOWN_TRAIT(known, record->version, shares_with_torch);
    bool needs_minor =
        shared && str_eq(shared->shares_with_torch, "minor") && version_length(package->cuda) > 1;
    const char *torch_text = framework_text(subject, descriptor_named("torch"));
    const char *summary;
    if (KNOWN_TRAIT(known, record->version, needs_its_torch) && !str_empty(package->torch) &&
        !version_agrees(package->torch, torch->version, 2))
        summary = str_format(TR("%s is built for PyTorch %s, but %s is installed."),
                             record_text(record), package->torch, torch_text);
    else if (shared && !str_empty(package->cuda) &&
             !version_agrees(package->cuda, torch->cuda, needs_minor ? 2 : 1))
        summary = str_format(TR("%s is built for CUDA %s, and refuses %s, which is for CUDA %s."),
                             record_text(record), package->cuda, torch_text, torch->cuda);
    else
        return false;
    if (!package->is_prebuilt_in_part) {
        mend_by_build(subject, finding, stop(finding, package, STATUS_FAIL, summary), record);
        return true;
    }
    rate(finding, record_text(record), STATUS_WARN);
    bool advises = warn(finding, TR("%s Its prebuilt operators will not load."), summary);
    if (advises)
        advise(finding, "%s", TR("Install it again without them, so that it compiles its own."));
    Recipe recipe = recipe_of_requirements(
        STRLIST(str_format("%s==%s", record->name, str_until(record->version, "+"))));
    recipe.pip_installs.items[0].skips_dependencies = true;
    recipe.pip_installs.items[0].reinstalls = true;
    mend_by_packages(subject, finding, advises, recipe);
    return true;
}

static bool judge_cuda_binary(const Subject *subject, Finding *finding,
                              const DescribedPackage *package)
{
    const Package *record = &package->record;
    const KnownPackage *known = described_known(package);
    if (!known->per_cuda_binary || package->cuda_binaries.count == 0 ||
        !torch_is_settled(subject, package))
        return false;
    const char *cuda = torch_of(subject->distro)->cuda;
    const char *wanted =
        records_variable(&subject->distro->python.records, known->per_cuda_variable);
    const char *own =
        known_binary_for_cuda(known, record->version, package->cuda_binaries, cuda, NULL);
    const char *loaded =
        known_binary_for_cuda(known, record->version, package->cuda_binaries, cuda, wanted);
    bool is_there = strlist_has(package->cuda_binaries, loaded);
    bool is_of_other_major = wanted && version_part(wanted, 0) / 10 != version_part(cuda, 0);
    if (is_there && !is_of_other_major)
        return false;
    const char *name = record_text(record);
    bool advises;
    if (!wanted) {
        advises = stop(finding, package, STATUS_FAIL,
                       str_format(TR("%s has no binary for PyTorch's CUDA %s: %s is missing."),
                                  name, cuda, path_name(loaded)));
    } else if (!is_there) {
        advises = stop(finding, package, STATUS_FAIL,
                       str_format(TR("%s=%s makes %s load %s, which it does not have."),
                                  known->per_cuda_variable, wanted, name, path_name(loaded)));
    } else {
        /* It runs if the system has that CUDA's libraries, which the rules on files tell. */
        note(finding, TR("%s=%s makes %s load %s, although PyTorch is for CUDA %s."),
             known->per_cuda_variable, wanted, name, path_name(loaded), cuda);
        return false;
    }
    if (wanted) {
        if (advises)
            advise(finding, TR("Clear %s, so that it follows PyTorch."), known->per_cuda_variable);
        mend_by(finding, advises, action_set_for_python(subject, known->per_cuda_variable, ""));
    }
    if (strlist_has(package->cuda_binaries, own))
        return true;
    if (advises)
        advise(finding, "%s", TR("Install a later release."));
    mend_by_packages(
        subject, finding, advises,
        recipe_beside_torch(
            subject, STRLIST(str_format("%s>%s", record->name, str_until(record->version, "+")))));
    return true;
}

static void judge_setting(const Subject *subject, Finding *finding, const DescribedPackage *package,
                          const NeededSetting *setting)
{
    const DistroFacts *distro = subject->distro;
    const char *wanted = str_format("%s=%s", setting->variable, setting->value);
    if (!distro->shell.known ||
        (setting->only_on_wsl && subject_constraints(subject).system != TARGET_WSL) ||
        strlist_has(distro->python.records.variables, wanted) ||
        (setting->alternative &&
         strlist_has(distro->python.records.variables, setting->alternative)))
        return;
    const char *name = record_text(&package->record);
    if (setting->unconfirmed.variable || distro->python.activation_unclear) {
        note(finding, TR("If %s stops with \"%s\", set %s."), name, setting->symptom, wanted);
        return;
    }
    bool advises = stop(finding, package, STATUS_WARN,
                        str_format(TR("%s needs %s here, or it can stop with \"%s\"."), name,
                                   wanted, setting->symptom));
    if (advises)
        advise(finding, "%s", TR("Set it."));
    mend_by(finding, advises, action_set_for_python(subject, setting->variable, setting->value));
}

static bool is_rated_as_problem(const Finding *finding, const Package *record)
{
    FOR_EACH (const Rating, rating, finding->ratings)
        if (str_eq(rating->name, record_text(record)) && rating->status != STATUS_OK)
            return true;
    return false;
}

static void judge_described(const Subject *subject, Finding *finding,
                            const DescribedPackage *package)
{
    static Rule *const rules[] = {judge_oldest_gpu, judge_cpu_build, judge_against_torch,
                                  judge_cuda_binary};
    if (!described_is_for_gpu(subject->distro, package)) {
        if (package->for_cuda == SEEN_NO && package->required_by.count > 0)
            note(finding, TR("%s, which came with %s, works on the CPU."),
                 record_text(&package->record), package->required_by.items[0]);
        return;
    }
    bool has_fault = is_rated_as_problem(finding, &package->record);
    for (size_t i = 0; i < COUNT_OF(rules) && !has_fault; i++)
        has_fault = rules[i](subject, finding, package);
}

/* A framework stays as it is, since another release of it may have no code for this GPU. */
static void judge_pin(const Subject *subject, Finding *finding, const UnmetPin *pin)
{
    const char *wanted = str_format("%s%s", pin->found.name, pin->specifier);
    const char *summary = str_format(TR("%s needs %s, but %s is installed."),
                                     record_text(&pin->owner), wanted, pin->found.version);
    if (is_rated_as_problem(finding, &pin->owner)) {
        note(finding, "%s", summary);
        return;
    }
    rate(finding, record_text(&pin->owner), STATUS_WARN);
    bool advises = warn(finding, "%s", summary);
    if (descriptor_of_package(pin->found.name)) {
        mend_by_build(subject, finding, advises, &pin->owner);
        return;
    }
    if (advises)
        advise(finding, "%s", TR("Install the version that it takes."));
    if (!pin->found.from_conda &&
        package_is_of_environment(&subject->distro->python, pin->found.site))
        mend_by_packages(subject, finding, advises, recipe_beside_torch(subject, STRLIST(wanted)));
}

void judge_package_records(const Subject *subject, Finding *finding)
{
    const PackageRecords *records = &subject->distro->python.records;
    FOR_EACH (const Twins, twins, records->twins)
        judge_twins(subject, finding, twins);
    FOR_EACH (const DescribedPackage, package, records->described)
        judge_described(subject, finding, package);
    /* A pin on PyTorch comes first, since its repair takes the package's other pins along. */
    FOR_EACH (const UnmetPin, pin, records->unmet_pins)
        if (str_eq(pin->found.name, "torch"))
            judge_pin(subject, finding, pin);
    FOR_EACH (const UnmetPin, pin, records->unmet_pins)
        if (!str_eq(pin->found.name, "torch"))
            judge_pin(subject, finding, pin);
}

void judge_package_settings(const Subject *subject, Finding *finding)
{
    FOR_EACH (const DescribedPackage, package, subject->distro->python.records.described) {
        FOR_ROWS (NeededSetting, setting, described_known(package)->settings)
            if (version_is_between(package->record.version, setting->first, setting->last) &&
                described_is_for_gpu(subject->distro, package))
                judge_setting(subject, finding, package, setting);
    }
}
