/* What the checks of the VM's memory and swap have in common. */
#pragma once

#include "shared/checks/subject.h"
#include "shared/conf/vm.h"

/* What .wslconfig asks for; zero where that is not known. */
VmSizes configured_sizes(const Subject *subject);

/* For a VM that differs from .wslconfig: skips the check if an earlier one has told the cause, or
 * if one side's facts are cached. `key` is the setting, and `measured` says how it differs. */
bool skip_if_mismatch_is_told(const Subject *subject, Finding *finding, const char *key,
                              const char *measured);

/* All distros share one VM. Skips the check if another has warned of that in the same words. */
bool skip_if_told_for_another_distro(const Subject *subject, Finding *finding, const char *problem);

/* For a VM that differs from .wslconfig: says why, as far as is known, and what to do. */
void explain_unapplied_config(const Subject *subject, Finding *finding);
