/* Measures this distro from the inside. */
#pragma once

#include "shared/disk/space.h"

InnerSpace measure_inner_space(void);
