/* Where a toolkit and its DLLs lie on Windows. */
#pragma once

#include "shared/base/str.h"

/* For PATH, in the order of NVIDIA's own search. They need not exist. */
StrList toolkit_path_folders(const char *root);

/* Returns the first DLL there whose name starts so, or NULL. */
const char *toolkit_dll(const char *root, const char *start);
