/* A healthy PC with a venv, to which tests add packages that have a descriptor. */
#pragma once

#include "tests/unit/sample.h"

/* The venv is /ml, with this PyTorch; there is no toolkit. A NULL version leaves PyTorch out. */
Sample *pc_with_torch(const char *version, const char *cuda);

Package sample_record(const char *name, const char *version);

/* The result is good until the next call. */
DescribedPackage *sample_described(Sample *pc, const char *distribution, const char *version);

/* Returns the status that the check rates the name with, or "none". */
const char *rating_of(const Sample *pc, const char *id, const char *name);

/* Returns the commands and settings of all its repairs. */
const char *repairs_of(const Sample *pc, const char *id);
