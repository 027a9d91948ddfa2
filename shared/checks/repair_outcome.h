/* What a repair has come to, judged from its finding before and after. */
#pragma once

#include "shared/checks/finding.h"

/* A finding that `fix` is to clear. */
typedef struct {
    Finding before;
    Actions made; /* Empty if it was named, and nothing could be done. */
} FixTarget;

typedef LIST(FixTarget) FixTargets;

typedef enum {
    FIX_REACHED,
    FIX_AWAITS_RESTART, /* Its files are right, and the rest shows only after a restart. */
    FIX_UNMEASURED,
    FIX_MISSED,
} FixOutcome;

/* Returns the same check's finding for the same distro, or NULL. */
const Finding *fix_target_now(const FixTarget *target, Findings after);

FixOutcome fix_outcome(const FixTarget *target, Findings after);

/* Whether shell files were edited for it, and a new terminal is no better off. */
bool fix_shell_edit_is_in_vain(const FixTarget *target, Findings after);
