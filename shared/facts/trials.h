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
    const char *preloaded_by;         /* It worked only after this line of Python. */
} Trial;

typedef struct {
    const char *descriptor; /* The name of its row in known_packages. */
    Trial trial;
} PackageTrial;

typedef struct {
    LIST(Trial) kernels; /* One for each GPU. */
    Trial nvcc;
    LIST(Trial) frameworks; /* One for each descriptor, or none. */
    LIST(PackageTrial) packages;
} Trials;

/* Neither is ever NULL. */
const Trial *package_trial(const Trials *trials, const char *descriptor);
const Trial *framework_trial(const Trials *trials, const GpuPackage *descriptor);

extern const Schema trial_schema, trials_schema;
