/* Every distro's package manager needs libbz2. A fresh one has no bzip2. */
#include "shared/download/bzip2.h"

#include "shared/os/os.h"

Error bzip2_find(Decompress **decompress)
{
    void *library = NULL;
    OsResult loaded = os_load_library("libbz2.so.1", &library);
    *decompress =
        loaded.code ? NULL : (Decompress *)os_find_function(library, "BZ2_bzBuffToBuffDecompress");
    return *decompress ? NULL
                       : TR("Unpacking needs libbz2.so.1. Install it with: sudo apt-get install "
                            "libbz2-1.0");
}
