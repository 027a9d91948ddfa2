/* Where wslcuda has put toolkits. A folder may also hold cuDNN alone, for another's toolkit. */
#pragma once

#include "shared/base/str.h"

/* The usual places. They need not exist. */
const char *own_toolkit_folder(const char *cuda);
const char *own_cudnn_folder(const char *cuda);

/* Those that exist, with the ones that --prefix has named. */
StrList own_toolkit_folders(void);

/* The names of the programs and DLLs that wslcuda has put into a toolkit, and that are gone.
 * cuDNN's are left out. */
StrList own_toolkit_lost_programs(const char *root);
