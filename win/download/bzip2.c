/* libbz2 is linked in. */
#include "shared/download/bzip2.h"

#include <bzlib.h>
#include <stdlib.h>

/* Without stdio, the library leaves its failed assertions to the program. */
void bz_internal_error(int code);

void bz_internal_error(int code)
{
    (void)code;
    abort();
}

Error bzip2_find(Decompress **decompress)
{
    *decompress = BZ2_bzBuffToBuffDecompress;
    return NULL;
}
