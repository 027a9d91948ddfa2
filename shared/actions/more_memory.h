#pragma once

#include "shared/actions/action.h"
#include "shared/facts/facts.h"

/* The settings that give the VM more for a build, if any would. `host` may be NULL. */
Actions actions_for_more_memory(const HostFacts *host, const DistroFacts *distro);
