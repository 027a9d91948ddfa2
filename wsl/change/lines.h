/* Edits of single lines in the user's own files. */
#pragma once

#include "shared/actions/repair.h"
#include "shared/facts/distro.h"
#include "shared/steps/step.h"

/* For all REPAIR_UNLIST among them at once, since several can meet in one line, and one item can
 * come from several. It asks a new terminal which lines run. A carriage return goes from the whole
 * file. */
Error repair_lists(const DistroFacts *distro, Repairs repairs, Steps *steps);

/* For REPAIR_REPLACE_LINE. */
Error repair_line(const Repair *repair, Steps *steps);
