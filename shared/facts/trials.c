#include "shared/facts/trials.h"

static const Trial untried;

const Trial *package_trial(const Trials *trials, const char *descriptor)
{
    FOR_EACH (const PackageTrial, each, trials->packages)
        if (str_eq(each->descriptor, descriptor))
            return &each->trial;
    return &untried;
}

const Trial *framework_trial(const Trials *trials, const GpuPackage *descriptor)
{
    size_t index = descriptor_index(descriptor);
    return index < trials->frameworks.count ? &trials->frameworks.items[index] : &untried;
}

/* clang-format off */
const Schema trial_schema = SCHEMA(Trial,
    ENUM_FIELD(Trial, outcome, outcome_names),
    NUMBER_FIELD(Trial, code),
    TEXT_FIELD(Trial, stage),
    TEXT_FIELD(Trial, device),
    TEXT_FIELD(Trial, output),
    NUMBER_FIELD(Trial, milliseconds),
    NUMBER_FIELD(Trial, results),
    NUMBER_FIELD(Trial, wrong_results),
    NUMBER_FIELD(Trial, device_count),
    TEXT_FIELD(Trial, pinned_error),
    TEXT_FIELD(Trial, preloaded_by));

static const Schema package_trial_schema = SCHEMA(PackageTrial,
    TEXT_FIELD(PackageTrial, descriptor),
    RECORD_FIELD(PackageTrial, trial, trial_schema));

const Schema trials_schema = SCHEMA(Trials,
    RECORDS_FIELD(Trials, kernels, trial_schema),
    RECORD_FIELD(Trials, nvcc, trial_schema),
    NAMED_RECORDS_FIELD(Trials, frameworks, trial_schema, descriptor_names),
    RECORDS_FIELD(Trials, packages, package_trial_schema));
/* clang-format on */
