/* Unpacks with libbz2, which every distro's package manager needs. A fresh one has no bzip2. */
#pragma once

#include "shared/base/error.h"

/* For a file of one stream, whose digest has been checked. The result must fit in memory. */
Error bzip2_unpack(const char *packed, const char *result);
