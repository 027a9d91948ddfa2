/* The installed Windows driver against NVIDIA's newest. */
#pragma once

#include "shared/cli/cli.h"
#include "shared/facts/host.h"

/* Looks the newest up, which uses the network, and prints it. Returns EXIT_INCOMPLETE if that is
 * unknown. */
ExitCode show_newest_driver(const HostFacts *host, bool as_json);
