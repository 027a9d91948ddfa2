/* What the commands that measure and judge have in common. */
#pragma once

#include "shared/checks/checks.h"
#include "shared/cli/cli.h"
#include "shared/side.h"

/* Gives the facts just as their replay would, and records no profile. An environment that does not
 * exist is an error. */
Error gather_facts(const StatusScope *scope, Facts *facts);

/* Gathers the facts, runs the checks, and keeps each distro's profile with whether it works. */
Error judge_and_record(const StatusScope *scope, Facts *facts, Findings *findings);

/* What the options of `status` ask for: the above, or the replay of a saved report. */
Error status_findings(const Invocation *invocation, Facts *facts, Findings *findings);

/* After a change. A failure is left for the next status to report. */
void record_profile(const char *environment);

/* For `restore` without a profile. */
ExitCode print_restore_hints(const Facts *facts);

/* Prints the findings as the options ask, and returns the exit code that they call for. */
ExitCode show_findings(const Invocation *invocation, const Facts *facts, Findings findings);
