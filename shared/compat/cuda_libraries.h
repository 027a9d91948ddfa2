/* What the names of libraries and symbols tell. */
#pragma once

#include "shared/data/binaries.h"

/* Takes a soname, also one that a wheel has put a digest into. Returns NULL for any other library.
 */
const CudaLibrary *cuda_library_of(const char *name);

/* Gives "12" for libcublas.so.12, and NULL for a name that does not tell. */
const char *cuda_major_of_library(const char *name);

/* Whether it comes with the driver, and so with no package. */
bool is_driver_library(const char *name);

bool is_torch_library(const char *name);

/* Returns NULL for a symbol of no known library. */
const SymbolFamily *symbol_family_of(const char *symbol);

/* Returns NULL for a version that is not in the table. */
const PtxVersion *ptx_version_of(const char *ptx);
