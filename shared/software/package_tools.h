#pragma once

#include "shared/facts/distro.h"
#include "shared/settings/settings.h"

/* Finds what changes the environment's packages, and where it gets them from. */
void probe_package_tools(DistroFacts *distro, const Settings *settings);
