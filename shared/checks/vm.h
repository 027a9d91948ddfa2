/* What the memory and swap checks have in common. */
#pragma once

#include "checks/subject.h"

/* Whether .wslconfig was saved after the VM started. Compares two durations, never two clocks. */
bool config_is_newer_than_vm(const Subject *subject);

/* For a VM that differs from .wslconfig: says why, as far as is known, and what to do. */
void explain_unapplied_config(const Subject *subject, Finding *finding);
