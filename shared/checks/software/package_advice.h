/* Advice to change an environment's packages. The commands to paste and the repair come from one
 * recipe, and a framework's recipe comes from the planner. */
#pragma once

#include "shared/checks/software/software.h"

/* Adds the repair, unless the environment is not wslcuda's to change. */
void offer_packages(const Subject *subject, Finding *finding, Recipe recipe);

/* Adds the commands alone. */
void advise_packages(const Subject *subject, Finding *finding, const Recipe *recipe);

/* Adds both. */
void propose_packages(const Subject *subject, Finding *finding, Recipe recipe);

/* Offers to keep the framework's build, and to get the libraries and companions that go with it.
 * With `advises` it also adds the commands. Returns false for a build that no index has. */
bool offer_to_complete(const Subject *subject, Finding *finding, const GpuPackage *descriptor,
                       bool advises);

/* Proposes the build of a package beside the frameworks that suits this environment, with the
 * libraries and settings that it needs. Takes pip's name. Returns false if there is no such build,
 * and has then advised nothing. */
bool propose_suitable_build(const Subject *subject, Finding *finding, const char *distribution);

/* The descriptors' names of the packages beside the frameworks that it rates as failing. */
StrList packages_rated_failing(const Finding *finding);

/* Advises the nearest build that suits this machine, and gives its commands. */
void advise_other_build(const Subject *subject, Finding *finding, const GpuPackage *descriptor);

/* Advises a build that suits the machine, and leaves the present environment as it is. */
void advise_build_elsewhere(const Subject *subject, Finding *finding, const GpuPackage *descriptor);
