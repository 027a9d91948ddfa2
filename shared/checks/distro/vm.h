/* What the checks of the VM's memory and swap have in common. */
#pragma once

#include "shared/checks/subject.h"
#include "shared/conf/vm.h"

/* What .wslconfig asks for; zero where that is not known. */
VmSizes configured_sizes(const Subject *subject);

/* For a VM that differs from .wslconfig: says why, as far as is known, and what to do. */
void explain_unapplied_config(const Subject *subject, Finding *finding);
