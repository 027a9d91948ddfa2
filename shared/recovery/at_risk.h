/* What a reinstall would cost, told while there is still time. */
#pragma once

#include "shared/facts/inventory.h"

/* Fills `unsaved`, `gaps` and `remarks`. `saved` is the folder of saved files. */
void note_what_is_at_risk(const char *saved, const char *distro, const Inventory *inventory,
                          RecoveryFacts *recovery);
