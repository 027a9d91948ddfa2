#pragma once

#include "shared/facts/python.h"

/* Whether code that runs at every start of that Python changes the search for DLLs, in a way that a
 * look cannot follow. */
bool has_unclear_start_up(const PythonFacts *python);
