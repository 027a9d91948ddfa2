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

/* Advises the nearest build that suits this machine, and gives its commands. */
void advise_other_build(const Subject *subject, Finding *finding, const GpuPackage *descriptor);

/* Advises a build that suits the machine, and leaves the present environment as it is. */
void advise_build_elsewhere(const Subject *subject, Finding *finding, const GpuPackage *descriptor);
