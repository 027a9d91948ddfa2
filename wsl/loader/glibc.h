#pragma once

#include "shared/loader/search.h"

/* Every soname with one of these prefixes that the cache or LD_LIBRARY_PATH offers. */
StrList loader_sonames(const Loader *loader, StrList prefixes);
