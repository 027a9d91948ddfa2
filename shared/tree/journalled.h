#pragma once

#include "shared/base/str.h"

/* Adds each folder that a change in force has installed into, once. */
void add_journalled_trees(const char *state_folder, StrList *folders);
