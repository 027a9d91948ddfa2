/* What to build TensorFlow with. A pure function of the facts, so that `build --check` judges the
 * very choices that `build` makes. */
#pragma once

#include "shared/compile/choices.h"

typedef struct {
    const char *bazel; /* The version to install; NULL if none is known. */
    const char *cuda, *cudnn;
    StrList capabilities;
    Targets targets;
    const Compiler *compiler; /* NULL if none will do. */
    bool adds_nvcc;           /* clang compiles for the CPU only. */
    long long jobs, memory_bytes;
} TensorflowChoices;

/* `host` may be NULL. */
TensorflowChoices tensorflow_choices(const HostFacts *host, const DistroFacts *distro);
