/* What the checks ask about the packages whose binaries were read. */
#pragma once

#include "shared/checks/software/software.h"

/* "vllm 0.22.0", or "PyTorch 2.8.0+cu128": the name under which it is rated. */
const char *scanned_package_text(const Subject *subject, const ScannedPackage *package);

/* The names of the CUDA libraries that it does not get from its environment, so that a toolkit of
 * code.cuda supplies them or would have to. cuDNN and NCCL, which no toolkit has, are left out. */
StrList libraries_wanted_of_toolkit(const PythonFacts *python, const ScannedPackage *package);
