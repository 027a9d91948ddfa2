/* The published builds of PyTorch, TensorFlow and JAX. */
#pragma once

#include "data/milestones.h"
#include "facts/python.h"

typedef enum {
    BUILD_EXPERIMENTAL = 1,
    BUILD_TARGETS_ASSUMED = 2, /* No source confirms its targets, so they never cause a failure. */
    BUILD_ONLY_PLANNED = 4,
    BUILD_ON_WINDOWS = 8,
    BUILD_ON_LINUX = 16,
} BuildTrait;

typedef struct {
    const char *first;   /* The oldest version that the row stands for. */
    const char *version; /* The newest, and the one to choose. */
    const char *first_python, *last_python;
    const char *cuda, *cudnn; /* For TensorFlow and JAX, also the least that it runs with. */
    const char *targets;      /* "75 80 90+": machine code, and with + also PTX. May be NULL. */
    unsigned traits;
    const char *source;
} FrameworkBuild;

/* Newest first. Ends with a zeroed one. */
const FrameworkBuild *framework_builds(FrameworkId id);

bool build_covers(const FrameworkBuild *build, const char *version);

/* Returns the Linux build, or NULL. The CUDA may be a major alone, or NULL for any. */
const FrameworkBuild *framework_build(FrameworkId id, const char *version, const char *cuda);

/* As in Framework. */
StrList build_targets(const FrameworkBuild *build);

/* The CUDA releases that this TensorFlow's source is known to compile with. */
void tensorflow_source_range(const char *version, const char **first_cuda, const char **last_cuda);

/* A limit on another package that the framework's own metadata may not state. */
typedef struct {
    FrameworkId framework;
    bool is_fatal; /* Else it is only reported, or breaks only some uses. */
    const char *first, *last;
    const char *requirement;
    const char *source;
} HiddenPin;

/* Ends with a zeroed one. */
extern const HiddenPin hidden_pins[];

/* Returns the library that this version of a package opens by name, or NULL. */
const char *library_opened_by(const char *package, const char *version);
