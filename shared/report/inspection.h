/* What `inspect` has found of one file, for people and for scripts. */
#pragma once

#include "shared/checks/finding.h"

void inspection_print(const char *path, const LoadedCode *code, const Finding *finding);
json_t *inspection_to_json(const char *path, const LoadedCode *code, const Finding *finding);
