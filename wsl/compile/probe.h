/* The probes of `build` and `run`. They add to the facts of a status. */
#pragma once

#include "facts/distro.h"

/* The error says why the folder is no checkout of TensorFlow. */
Error probe_checkout(const char *folder, Checkout *checkout);

/* Reads the pins that can rule out a Python from the text of a setup.py. */
StrList setup_py_pins(const char *text);

/* Fills the rest of distro->build, around its checkout and what the user has asked for. */
void probe_build(DistroFacts *distro, int timeout_seconds);

BuildToolkit probe_build_toolkit(const DistroFacts *distro, const char *wanted);

/* PATH, then the tools that `build --check` has advised to put into the home. */
const char *build_search_path(const DistroFacts *distro);

Compilers probe_compilers(const DistroFacts *distro, const char *toolkit, int timeout_seconds);
Capacity probe_capacity(const MemoryFacts *memory);

/* The folders that a program needs on its library path for that toolkit; none for the system's. */
StrList toolkit_library_folders(const char *root);
