/* Steps that run apt. */
#pragma once

#include "shared/facts/distro.h"
#include "shared/steps/step.h"

/* Removes what apt can remove without taking a toolkit or the container toolkit along. Returns
 * whether a package has to stay, and then `notes` says why. */
bool plan_driver_removal(const DistroFacts *distro, StrList packages, Steps *steps, StrList *notes);

void add_apt_install(StrList packages, Steps *steps);
