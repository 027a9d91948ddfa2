#pragma once

#include "facts/distro.h"
#include "settings/settings.h"

/* Finds what changes the environment's packages, and where it gets them from. */
void probe_package_tools(DistroFacts *distro, const Settings *settings);
