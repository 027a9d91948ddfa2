/* Hands a command to the other side. Where wslcuda.exe cannot be started, these print the
 * command for the user to run on Windows, and give EXIT_INCOMPLETE. */
#pragma once

#include "shared/cli/cli.h"

ExitCode pass_on(StrList words);

/* For a command that may change something: leaves an entry in this distro's journal by which
 * `undo` finds the change again. */
ExitCode pass_on_change(const Invocation *invocation);

/* One of those two, for --os windows. Its paths are translated, so they must be on a Windows drive.
 */
ExitCode pass_for_windows_itself(const Invocation *invocation, bool changes);

/* The first two from Windows, to the distro that --distro names or the default one. */
ExitCode pass_to_distro(const Invocation *invocation);
ExitCode pass_change_to_distro(const Invocation *invocation);

/* Has the other side take back the change of that entry. Windows names the distro. */
ExitCode pass_on_undo(const Invocation *invocation, const JournalEntry *entry, const char *distro);

/* Whether the entry stands for a change that Windows never made, or has taken back itself. */
bool passed_on_change_is_gone(const JournalEntry *entry);
