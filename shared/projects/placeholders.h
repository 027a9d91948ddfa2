/* Empty wheels in the scratch folder. Each holds the place of a release that wslcuda compiles
 * itself, so that pip and uv can deal with the rest of a project without building it. */
#pragma once

#include "shared/projects/pip_resolver.h"

/* `needs` are its requirements. */
Error placeholder_make(const PipResolver *resolver, const ResolvedPackage *package, StrList needs);

bool placeholder_exists(const ResolvedPackage *package);

/* For --find-links. NULL if there is no placeholder. */
const char *placeholders_folder(void);

/* From a failed tool's output: the release whose build wanted to import torch. Its name is NULL if
 * that was not the cause, or if it came from no index. */
ResolvedPackage release_that_lacked_torch(const char *said);
