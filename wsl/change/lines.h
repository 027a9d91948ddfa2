/* Edits of single lines in the user's own files. */
#pragma once

#include "shared/actions/action.h"
#include "shared/facts/distro.h"
#include "shared/steps/step.h"

/* For all ACTION_UNLIST among them at once, since several can meet in one line, and one item can
 * come from several. It asks a new terminal which lines run. Each ACTION_MEND_LINE_ENDS goes first.
 */
Error repair_lists(const DistroFacts *distro, Actions repairs, Steps *steps);

/* For ACTION_REPLACE_LINE. */
Error repair_line(const Action *repair, Steps *steps);
