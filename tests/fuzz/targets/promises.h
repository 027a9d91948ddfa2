/* What must hold for the results of several targets. */
#pragma once

#include "shared/facts/facts.h"

/* Valid UTF-8, with no control character but the newline, and none that reorders a line. */
void require_safe_for_terminal(const char *text);

/* Runs every check, and both reports. */
void require_sound_reports(const Facts *facts);
