#pragma once

#include "shared/checks/checks.h"
#include "shared/cli/cli.h"

/* Offers to install a wheel that was just built, records the profile, and after an installation
 * gives the findings of `verify`. A refusal is no failure. */
ExitCode offer_wheel(const Invocation *invocation, const Facts *facts, const char *wheel,
                     Findings *findings);
