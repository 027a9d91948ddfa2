/* NVIDIA's redistrib_*.json, beyond what one order takes from it. */
#pragma once

#include "wsl/download/source.h"

enum { MANIFEST_LIMIT = 8 << 20 };

/* Every archive for Linux, whatever its component and its CUDA. None if it is no manifest. */
Archives manifest_all_archives(Bytes bytes);
