#pragma once

#include "shared/handshake/peer.h"

/* As DistroPeer's `run`, but as root, whose journal Windows' undo does not reach. */
ExitCode run_companion_as_root(const char *distro, StrList words);
