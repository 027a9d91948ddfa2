/* Facts that both sides gather. In every fact, zero or empty means "not measured". */
#pragma once

#include "shared/base/schema.h"

typedef enum { SEEN_UNKNOWN, SEEN_YES, SEEN_NO } Seen;

static inline Seen seen_if(bool condition)
{
    return condition ? SEEN_YES : SEEN_NO;
}

typedef struct {
    const char *path;
    Seen present;      /* Unknown if it could not be read. */
    const char *error; /* Why it could not be read. */
    Bytes content;
    long long age_seconds; /* A duration by one clock, so it means the same on the other side. */
} FileFacts;

typedef enum {
    RUN_NOT_TRIED,
    RUN_WORKED,
    RUN_MISSING,
    RUN_UNUSABLE, /* It is there, but does not load or gives nonsense. */
    RUN_REFUSED,  /* It answered with an error code. */
    RUN_CRASHED,
    RUN_HUNG,
    RUN_NOT_STARTED, /* wslcuda could not start its own child, which says nothing of the driver. */
} RunOutcome;

typedef enum { MODEL_UNKNOWN, MODEL_WDDM, MODEL_TCC, MODEL_MCDM } DriverModel;

typedef struct {
    const char *name;
    const char *capability; /* "8.9" */
    long long memory_bytes;
    DriverModel model;
} Gpu;

/* What one way of asking the driver gave: CUDA, NVML or nvidia-smi. */
typedef struct {
    const char *path;
    RunOutcome outcome;
    long long code; /* The error code or signal; after a hang, the seconds waited. */
    const char *message;
    const char *driver_version, *cuda_version;
    LIST(Gpu) gpus;
} DriverAnswer;

/* Whether the outcome says anything of the driver. */
static inline bool driver_was_asked(const DriverAnswer *answer)
{
    return answer->outcome != RUN_NOT_TRIED && answer->outcome != RUN_NOT_STARTED;
}

extern const char *const seen_names[], *const outcome_names[];
extern const Schema file_facts_schema, driver_answer_schema;

#define SEEN_FIELD(Type, member) ENUM_FIELD(Type, member, seen_names)
