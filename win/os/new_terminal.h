#pragma once

#include "shared/base/str.h"

/* The variables of a terminal that is opened now: the machine's, then the user's, with the user's
 * PATH after the machine's. Gives none if Windows does not tell. */
StrList variables_of_new_terminal(void);
