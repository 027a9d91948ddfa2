#include "shared/download/bzip2.h"

#include "shared/os/files.h"

enum { LARGEST_PACKED = 16 << 20, LARGEST_RESULT = 64 << 20 };

Error bzip2_unpack(const char *packed, Bytes *result)
{
    Decompress *decompress = NULL;
    Bytes bytes;
    Error error = bzip2_find(&decompress);
    if (error || (error = cannot_read(packed, file_read(packed, LARGEST_PACKED, &bytes))))
        return error;
    unsigned size = LARGEST_RESULT;
    char *data = mem_alloc(size);
    if (decompress(data, &size, (char *)bytes.data, (unsigned)bytes.size, 0, 0) != 0)
        return str_format(TR("%s is no whole bzip2 file."), packed);
    *result = (Bytes){data, size};
    return NULL;
}
