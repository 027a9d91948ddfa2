/* The published builds of PyTorch, TensorFlow and JAX. */
#pragma once

#include "shared/data/milestones.h"
#include "shared/data/packages.h"
#include "shared/facts/python.h"

const GpuPackage *framework_package(FrameworkId id);

/* Newest first. Ends with a zeroed one. */
const FrameworkBuild *framework_builds(FrameworkId id);

bool build_covers(const FrameworkBuild *build, const char *version);
bool build_exists_on(const FrameworkBuild *build, bool windows);

/* Returns the Linux build, or NULL. The CUDA may be a major alone, or NULL for any. */
const FrameworkBuild *framework_build(FrameworkId id, const char *version, const char *cuda);

/* As in Framework. */
StrList build_targets(const FrameworkBuild *build);

/* The CUDA releases that this TensorFlow's source is known to compile with. */
void tensorflow_source_range(const char *version, const char **first_cuda, const char **last_cuda);

/* Returns the library that this version of a package opens by name, or NULL. */
const char *library_opened_by(const char *package, const char *version);
