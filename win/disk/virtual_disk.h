/* Windows' own compaction of a .vhdx that nothing has attached. */
#pragma once

#include "shared/base/error.h"

/* It needs no administrator, and may be cut off safely. */
Error compact_virtual_disk(const char *path);
