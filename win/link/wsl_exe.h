/* The only way to wsl.exe. */
#pragma once

#include "shared/os/task.h"

/* Makes the command that runs wsl.exe. It reads .wslconfig afresh each time, and refuses while
 * swapFile names a distro's disk: any start of the VM would format that disk. */
Error wsl_command(StrList arguments, OsCommand *command);

/* Starts wsl.exe. If it is refused, the task did not start and says why. */
Task wsl_start(StrList arguments, long long timeout_ms);

/* Runs it on this terminal, with no deadline. Ctrl-C then reaches only the program in the distro,
 * and sets *is_interrupted. */
Error wsl_run(StrList arguments, bool *is_interrupted);

Task wsl_start_listing(void);
Error wsl_finish_listing(Task *task, StrList *running);

/* Waits for the task, and says why it failed if it did. */
Error wsl_finish(Task *task);
