#include "shared/facts/trials.h"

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
    TEXT_FIELD(Trial, pinned_error));

const Schema trials_schema = SCHEMA(Trials,
    RECORDS_FIELD(Trials, kernels, trial_schema),
    RECORD_FIELD(Trials, nvcc, trial_schema),
    RECORD_FIELD(Trials, torch, trial_schema),
    RECORD_FIELD(Trials, tensorflow, trial_schema),
    RECORD_FIELD(Trials, jax, trial_schema));
/* clang-format on */
