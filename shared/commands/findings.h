/* What the commands that measure and judge have in common. */
#pragma once

#include "shared/checks/checks.h"
#include "shared/cli/cli.h"
#include "shared/side.h"

/* Gives the facts just as their replay would. An environment that does not exist is an error. */
Error gather_facts(const StatusScope *scope, Facts *facts);

/* The facts that the options of `status` ask for, which can be those of a saved report. */
Error status_facts(const Invocation *invocation, Facts *facts);

/* Whether those can be had only through Windows. */
bool status_is_for_windows(const Invocation *invocation);

/* After a change. A failure is left for the next status to report. */
void record_profile(const char *environment);

/* For `restore` without a profile. */
ExitCode print_restore_hints(const Facts *facts);

/* Prints the findings as the options ask, and returns the exit code that they call for. */
ExitCode show_findings(const Invocation *invocation, const Facts *facts, Findings findings);

/* Whether --distro names one that this side can reach only through Windows. */
bool is_for_another_distro(const Invocation *invocation);
