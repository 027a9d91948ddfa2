#include "win/download/tar.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 512, NAME_SIZE = 100, SIZE_AT = 124, SIZE_SIZE = 12, TYPE_AT = 156 };

bool tar_read(Bytes tar, TarFiles *files)
{
    *files = (TarFiles){0};
    for (size_t at = 0; at + BLOCK <= tar.size;) {
        const char *header = tar.data + at;
        const char *path = mem_copy(header, NAME_SIZE);
        unsigned long long size = strtoull(mem_copy(header + SIZE_AT, SIZE_SIZE), NULL, 8);
        at += BLOCK;
        if (!*path)
            return true;
        if (size > tar.size - at || *path == '/' || strpbrk(path, ":\\") ||
            strlist_has(str_split(path, "/"), ".."))
            return false;
        if (header[TYPE_AT] == '0')
            *LIST_ADD(*files) = (TarFile){path, {tar.data + at, size}};
        at += (size + BLOCK - 1) / BLOCK * BLOCK;
    }
    return false;
}
