/* What `verify` ran, and how that ended. */
#pragma once

#include "shared/facts/common.h"
#include "shared/facts/descriptors.h"

typedef struct {
    RunOutcome outcome;
    long long code;    /* The driver's error, the exit code or the signal; for a hang, seconds. */
    const char *stage; /* How far it got. */
    const char *device;
    const char *output; /* The end of what it printed. */
    long long milliseconds;
    long long results, wrong_results; /* Of the kernel, against the CPU's. */
    long long device_count;           /* That the user's settings leave visible. */
    const char *pinned_error;         /* The step worked only without pinned memory. */
} Trial;

typedef struct {
    LIST(Trial) kernels; /* One for each GPU. */
    Trial nvcc;
    LIST(Trial) frameworks; /* One for each descriptor, or none. */
} Trials;

/* Never NULL. */
const Trial *framework_trial(const Trials *trials, const GpuPackage *descriptor);

extern const Schema trial_schema, trials_schema;
