/* Unpacks with libbz2. */
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/error.h"

/* For a file of one stream, whose digest has been checked. The result must fit in memory. */
Error bzip2_unpack(const char *packed, Bytes *result);

/* BZ2_bzBuffToBuffDecompress, from each side's download/bzip2.c. */
typedef int Decompress(char *result, unsigned *result_size, char *packed, unsigned packed_size,
                       int saves_memory, int verbosity);
Error bzip2_find(Decompress **decompress);
