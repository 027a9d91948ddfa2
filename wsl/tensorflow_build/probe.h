/* The probes of `build`. They add to the facts of a status. */
#pragma once

#include "shared/facts/distro.h"

/* The error says why the folder is no checkout of TensorFlow. */
Error probe_checkout(const char *folder, Checkout *checkout);

/* Reads the pins that can rule out a Python from the text of a setup.py. */
StrList setup_py_pins(const char *text);

/* Fills the rest of distro->build, around its checkout and what the user has asked for. */
void probe_build(DistroFacts *distro, int timeout_seconds);

BuildToolkit probe_build_toolkit(const DistroFacts *distro, const char *wanted);
