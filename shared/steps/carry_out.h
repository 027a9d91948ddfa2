/* The part of the runner that writes: note, prepare, journal, apply, and tidy or roll back. */
#pragma once

#include "steps/runner.h"

/* Says why the steps may rest on a file that could not be read. */
Error steps_in_doubt(Steps steps);

/* `steps` are those of the plan that change something. An error says what stands afterwards. */
Error steps_carry_out(const Plan *plan, Steps steps);
