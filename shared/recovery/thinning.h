/* Old generations go, so that a profile's folder does not grow for ever. */
#pragma once

#include "shared/recovery/store.h"

/* Those that are none of: the ten newest, the last of each of ten days and of twelve months on
 * which any was recorded, and the three newest that worked. */
Generations generations_to_drop(Generations all);

/* Removes those, unless one holds a file that wslcuda has not written. A failure leaves more. */
void generations_thin(Generations all);
