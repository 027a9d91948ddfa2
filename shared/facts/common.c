#include "shared/facts/common.h"

const char *const seen_names[] = {
    [SEEN_UNKNOWN] = "unknown", [SEEN_YES] = "yes", [SEEN_NO] = "no", NULL};

const char *const outcome_names[] = {
    [RUN_NOT_TRIED] = "not_tried", [RUN_WORKED] = "worked",           [RUN_MISSING] = "missing",
    [RUN_UNUSABLE] = "unusable",   [RUN_REFUSED] = "refused",         [RUN_CRASHED] = "crashed",
    [RUN_HUNG] = "hung",           [RUN_NOT_STARTED] = "not_started", NULL};
static const char *const model_names[] = {[MODEL_UNKNOWN] = "unknown",
                                          [MODEL_WDDM] = "wddm",
                                          [MODEL_TCC] = "tcc",
                                          [MODEL_MCDM] = "mcdm",
                                          NULL};

/* clang-format off */
const Schema file_facts_schema = SCHEMA(FileFacts,
    TEXT_FIELD(FileFacts, path),
    SEEN_FIELD(FileFacts, present),
    TEXT_FIELD(FileFacts, error),
    BYTES_FIELD(FileFacts, content),
    NUMBER_FIELD(FileFacts, age_seconds));

static const Schema gpu_schema = SCHEMA(Gpu,
    TEXT_FIELD(Gpu, name),
    TEXT_FIELD(Gpu, capability),
    NUMBER_FIELD(Gpu, memory_bytes),
    ENUM_FIELD(Gpu, model, model_names));

const Schema driver_answer_schema = SCHEMA(DriverAnswer,
    TEXT_FIELD(DriverAnswer, path),
    ENUM_FIELD(DriverAnswer, outcome, outcome_names),
    NUMBER_FIELD(DriverAnswer, code),
    TEXT_FIELD(DriverAnswer, message),
    TEXT_FIELD(DriverAnswer, driver_version),
    TEXT_FIELD(DriverAnswer, cuda_version),
    RECORDS_FIELD(DriverAnswer, gpus, gpu_schema));
/* clang-format on */
