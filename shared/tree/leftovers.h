/* steps/leftovers.h for a STEP_TREE. */
#pragma once

#include "shared/steps/step.h"
#include "shared/tree/record.h"

/* Whether the step of this id has a part on record. */
bool record_has_change(const Record *record, const char *change);

bool tree_is_done(const Step *step);

/* The parts are this user's, even if the folder is root's. */
Error tree_tidy_parts(const Step *step);

bool tree_has_leftovers(const Step *step);
Error tree_tidy(const Step *step);
