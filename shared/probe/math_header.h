/* CUDA's crt/math_functions.h declares functions such as cospi, which later came to glibc too.
 * glibc's say that they throw nothing, and two declarations that differ in that do not compile. */
#pragma once

#include "shared/base/str.h"

#define MATH_HEADER "crt/math_functions.h"

/* Those of the functions in question that the headers below this root declare. Where no headers
 * are installed yet, the version of glibc tells. */
StrList glibc_math_functions(const char *root, const char *glibc);

/* Those of the functions that the header's text declares as if they could throw. */
StrList math_header_clashes(const char *text, StrList functions);

/* The same for a toolkit's file. None if it cannot be read. */
StrList toolkit_math_clashes(const char *toolkit, StrList functions);

/* The text, with those declarations made to agree. It still compiles with an older glibc. */
const char *math_header_mended(const char *text, StrList functions);
