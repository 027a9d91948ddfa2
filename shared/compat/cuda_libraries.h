/* What the names of libraries and symbols tell. */
#pragma once

#include "shared/data/binaries.h"

#define ZLIB_OF_CUDNN "zlibwapi.dll"

bool is_dll_name(const char *name);

/* The same for all spellings of one name: Windows ignores a DLL's letter case. */
const char *library_key(const char *name);

/* Takes a soname or a DLL's name, also one that a wheel has put a digest into. Returns NULL for any
 * other library. */
const CudaLibrary *cuda_library_of(const char *name);

/* Whether it is that library of NVIDIA's or one of its parts, as libcudnn_ops.so.9 is of "cudnn".
 */
bool is_part_of_library(const char *name, const char *stem);

/* Gives "11.0" for libcudart.so.11.0 and "110" for cudart64_110.dll, or NULL. */
const char *version_in_library_name(const char *name);

/* Gives "9" for libcudnn.so.9 and cudnn64_9.dll, and NULL for any other library or a part. */
const char *cudnn_major_of(const char *name);

/* For NVIDIA's libraries: gives cublas64_12.dll for libcublas.so.12. */
const char *dll_of_soname(const char *soname);

/* Returns NULL for a DLL that is in no row. */
const SystemDll *system_dll_of(const char *name);

/* Gives "12" for libcublas.so.12, and NULL for a name that does not tell. */
const char *cuda_major_of_library(const char *name);

/* Whether it comes with the driver, and so with no package. */
bool is_driver_library(const char *name);

bool is_torch_library(const char *name);

/* Returns NULL for a symbol of no known library. */
const SymbolFamily *symbol_family_of(const char *symbol);

/* Returns NULL for a version that is not in the table. */
const PtxVersion *ptx_version_of(const char *ptx);
