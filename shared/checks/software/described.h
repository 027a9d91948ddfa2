/* What several checks ask about the installed packages that have a row in known_packages. */
#pragma once

#include "shared/checks/software/software.h"
#include "shared/facts/described_package.h"

/* "vllm 0.22.0": the name under which it is rated. */
const char *record_text(const Package *record);

/* Never NULL. */
const Framework *torch_of(const DistroFacts *distro);

/* As record_text, or "torch.compile (triton 3.4.0)" for one that only came with PyTorch. */
const char *described_text(const DescribedPackage *package);

/* Whether it is here to use the GPU, and PyTorch's being a CPU build does not rule that out. */
bool described_is_for_gpu(const DistroFacts *distro, const DescribedPackage *package);

/* Whether `verify` should try it. */
bool described_has_trial(const DistroFacts *distro, const DescribedPackage *package);

/* Returns the row by which it refuses a GPU of that capability, or NULL. */
const KnownTraits *described_refusal(const DescribedPackage *package, int sm);

/* A recipe for these requirements that keeps the installed PyTorch as it is. */
Recipe recipe_beside_torch(const Subject *subject, StrList requirements);

/* Sets the variable for the environment, or for the user where that cannot be done. */
Action action_set_for_python(const Subject *subject, const char *name, const char *value);

/* Each offers the repair, and with `advises` also shows its commands. */
void mend_by(Finding *finding, bool advises, Action action);
void mend_by_packages(const Subject *subject, Finding *finding, bool advises, Recipe recipe);

/* The same with the build of that package that suits the environment. It adds its own advice. */
void mend_by_build(const Subject *subject, Finding *finding, bool advises, const Package *record);
