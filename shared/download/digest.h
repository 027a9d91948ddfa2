/* Each side takes checksums in its own way. */
#pragma once

#include "shared/base/str.h"

/* Gives the SHA-256 in hexadecimal. */
Error digest_of_file(const char *file, const char **digest);
