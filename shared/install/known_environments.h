#pragma once

#include "shared/facts/distro.h"
#include "shared/python/environment.h"

/* The active one, those that a status finds, and those on record; each once. */
Environments known_environments(const DistroFacts *distro);
