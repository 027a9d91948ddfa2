#include "wsl/download/bzip2.h"

#include "shared/os/files.h"

enum { LARGEST_PACKED = 16 << 20, LARGEST_RESULT = 64 << 20 };

typedef int Decompress(char *result, unsigned *result_size, const char *packed,
                       unsigned packed_size, int saves_memory, int verbosity);

Error bzip2_unpack(const char *packed, const char *result)
{
    void *library = NULL;
    OsResult loaded = os_load_library("libbz2.so.1", &library);
    Decompress *decompress =
        loaded.code ? NULL : (Decompress *)os_find_function(library, "BZ2_bzBuffToBuffDecompress");
    if (!decompress)
        return TR("Unpacking needs libbz2.so.1. Install it with: sudo apt-get install libbz2-1.0");
    Bytes bytes;
    Error error = cannot_read(packed, file_read(packed, LARGEST_PACKED, &bytes));
    if (error)
        return error;
    unsigned size = LARGEST_RESULT;
    char *data = mem_alloc(size);
    if (decompress(data, &size, bytes.data, (unsigned)bytes.size, 0, 0) != 0)
        return str_format(TR("%s is no whole bzip2 file."), packed);
    return cannot_write(result, os_write_file(result, (Bytes){data, size}, OS_WRITE_QUICK));
}
