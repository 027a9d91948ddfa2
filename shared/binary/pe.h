/* Windows' programs and DLLs. Each function takes the whole file, and touches little of it. */
#pragma once

#include "shared/base/bytes.h"
#include "shared/binary/binary_file.h"

/* Whether it starts as they all do. */
bool pe_is_meant(Bytes file);

/* Leaves the soname and the paths empty, since those follow from where it lies. */
BinaryFile pe_read(Bytes file);

/* Fails if the file or its GPU code cannot be read. */
bool pe_kernels(Bytes file, FatbinReach reach, KernelGroups *groups);

/* The functions and variables that it needs of that DLL to load. One that it asks for by its
 * number is given as "#12". */
StrList pe_imports_from(Bytes file, const char *dll);

/* Gives those of the names that it does not export; none if its table cannot be read. */
StrList pe_lacking_exports(Bytes file, StrList names);
