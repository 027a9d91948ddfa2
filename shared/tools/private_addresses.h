/* Addresses that hold a secret. A command's words name only their host, so that whatever shows or
 * stores a command is safe. The secret is put in as the command starts. */
#pragma once

#include "shared/os/task.h"

/* `pin` is the line of pins as it stands in the words: "--index-url URL" or "NAME @ URL". */
void private_address_add(const char *pin, const char *address);
void private_addresses_forget(void);

bool private_address_is_in(StrList argv);

/* Runs it with the whole addresses, and shows its output without their secrets. */
Task private_command_run(const OsCommand *command);
