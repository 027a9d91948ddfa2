/* An environment that is not active, as a terminal would see it that activates it. */
#pragma once

#include "shared/facts/distro.h"

/* Those of the nearest folder upwards that has any. The home is no project. Takes NULL. */
StrList roots_of_project(const char *folder);

OtherEnvironment probe_other_environment(const DistroFacts *facts, const Environment *environment,
                                         bool is_of_folder, int timeout_seconds);

bool has_gpu_package(const PythonFacts *python);
