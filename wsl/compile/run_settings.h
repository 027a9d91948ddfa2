/* What `run` sets for its command. */
#pragma once

#include "shared/facts/facts.h"

typedef struct {
    StrList variables; /* All of them, for the child. */
    StrList set;       /* NAME=value, or NAME+=folders for those that go in front of a list. */
    StrList kept;      /* NAME=value of the user's, where wslcuda would have set another. */
    StrList remarks;
    long long jobs;
} RunSettings;

/* `wanted` is the value of --cuda, or NULL. The only error is that it is not installed. */
Error run_settings(const Facts *facts, const char *wanted, int timeout_seconds,
                   RunSettings *settings);
