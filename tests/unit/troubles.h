/* PCs with the troubles that people have, in mixtures made by chance. */
#pragma once

#include "shared/checks/checks.h"
#include "tests/unit/chance.h"

/* Up to four real troubles, and then `stray_edits` facts that mean nothing. */
Facts troubled_pc(Chance *chance, int stray_edits);

/* Of every check, those of `verify` and `build` too. */
Findings all_findings(const Facts *facts);
