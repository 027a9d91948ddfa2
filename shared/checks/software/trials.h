/* What the checks of `verify` share. */
#pragma once

#include "shared/checks/software/software.h"

/* Returns whether the trial worked. If not, it flags that with the status, and borrows the advice
 * of the worst problem among the checks that `causes` names. */
bool judge_trial(const Subject *subject, Finding *finding, const char *name, const Trial *trial,
                 StrList causes, Status status);
