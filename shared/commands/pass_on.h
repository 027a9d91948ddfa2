/* Hands a command from a distro to wslcuda.exe. Where that cannot be started, these print the
 * command for the user to run on Windows, and give EXIT_INCOMPLETE. */
#pragma once

#include "cli/cli.h"

ExitCode pass_on(StrList words);

/* For a command that may change something: leaves an entry in this distro's journal by which
 * `undo` finds the change again. */
ExitCode pass_on_change(const Invocation *invocation);

/* Has Windows take back the change of that entry. */
ExitCode pass_on_undo(const Invocation *invocation, const JournalEntry *entry);

/* Whether the entry stands for a change that Windows never made, or has taken back itself. */
bool passed_on_change_is_gone(const JournalEntry *entry);
