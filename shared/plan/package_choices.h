/* The builds of a package beside the frameworks, measured against the machine and the frameworks.
 */
#pragma once

#include "shared/plan/choices.h"

/* The framework whose CUDA it takes, or NULL. */
const GpuPackage *known_base(const KnownPackage *known);

/* The release of torch that the wished version goes with by its very number, or NULL. */
const char *torch_that_is_followed(const PackageWish *wish);

/* Whether the build has a release that is wished. */
bool known_build_is_wished(const KnownBuild *build, const char *version);

/* What speaks against that build for that CUDA, which may be a major alone or NULL. */
unsigned known_build_clashes(const KnownBuild *build, const char *cuda, const Attempt *attempt);

/* Its name for pip. */
const char *package_distribution(const PackageChoice *choice);

/* Whether the plan puts another release, or one for another CUDA major, in place of its base. */
bool base_is_replaced(const KnownPackage *known, const VersionPlan *plan,
                      const PythonFacts *python);

/* Chooses a build of each wished package for the plan's frameworks, and for one CUDA major. */
bool packages_fit(const Attempt *attempt, VersionPlan *plan);
