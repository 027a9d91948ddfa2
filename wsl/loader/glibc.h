#pragma once

#include "shared/loader/search.h"

/* Every soname with one of these prefixes that the cache or LD_LIBRARY_PATH offers. */
StrList loader_sonames(const Loader *loader, StrList prefixes);

/* By the system's headers. Where none are installed yet, they will be those of the running library.
 */
const char *glibc_version(void);
