/* Python's package names and requirements, as in "numpy (>=1.20,<2) ; extra == 'test'". */
#pragma once

#include "shared/base/str.h"

typedef struct {
    const char *name;      /* Normalised. */
    const char *specifier; /* ">=1.20,<2"; empty for any version. */
    const char *marker;    /* The condition under which it applies; may be empty. */
} Requirement;

/* Lower case, with "-" for "_" and ".". */
const char *package_name_normalised(const char *name);

Requirement requirement_parse(const char *text);

/* Compares release numbers alone. A clause that is not understood is taken as met. */
bool version_satisfies(const char *version, const char *specifier);

/* Whether a marker holds for CPython of that version on Linux for x86-64, with no extra. One that
 * is not understood does not. */
bool marker_holds(const char *marker, const char *python_version);
