/* The packages of a Python environment, from the records of pip and conda. Runs no Python. */
#pragma once

#include "shared/facts/python.h"

/* Everything in conda-meta; nothing for a folder that is no conda environment. */
Packages conda_packages(const char *root);

/* Adds the packages of one site folder that bear on the GPU, and what pip left half removed. */
void site_read(const char *site, Packages conda, Packages *packages, StrList *leftovers);

/* What a framework's own files say of its build. The libraries are left to the caller. */
Framework framework_read(const GpuPackage *descriptor, StrList sites, Packages packages);
