/* What a descriptor says of one release: its builds, its traits, and how it is installed. */
#pragma once

#include "shared/data/milestones.h"
#include "shared/facts/python.h"

bool build_covers(const FrameworkBuild *build, const char *version);
bool build_exists_on(const FrameworkBuild *build, bool windows);

/* Returns the Linux build, or NULL. The CUDA may be a major alone, or NULL for any. */
const FrameworkBuild *framework_build(const GpuPackage *descriptor, const char *version,
                                      const char *cuda);

/* As in Framework. */
StrList build_targets(const FrameworkBuild *build);

/* Gives "cu128" for 12.8, as in the version 2.8.0+cu128 and in the address of its index. */
const char *build_label(const char *cuda);

/* The reverse. Returns NULL for a label that names no CUDA. */
const char *cuda_of_build_label(const char *label);

/* Puts the CUDA's major in place of {major}. */
const char *with_cuda_major(const char *text, const char *cuda);

/* Never NULL: a release without a rule gets a zeroed one. */
const InstallRule *install_rule(const GpuPackage *descriptor, const char *version);

/* The name under which pip has that release for the GPU. */
const char *distribution_to_install(const GpuPackage *descriptor, const char *version);

/* Whether a row of the descriptor's traits sets that flag for the version. */
#define RELEASE_HAS(descriptor, version, flag)                                                     \
    release_has_flag_at(descriptor, version, offsetof(ReleaseTraits, flag))
bool release_has_flag_at(const GpuPackage *descriptor, const char *version, size_t offset);

/* Returns the library that this version of a package opens by name, or NULL. */
const char *library_opened_by(const char *package, const char *version);
