/* An installed package, of pip, conda or dpkg. */
#pragma once

#include "shared/facts/common.h"

typedef struct {
    const char *name; /* Normalised. */
    const char *version;
    const char *site;
    bool from_conda;      /* Then conda's own pins hold, not those of the wheel. */
    StrList requirements; /* On the packages that are listed here. */
} Package;

typedef LIST(Package) Packages;

extern const Schema package_schema;
