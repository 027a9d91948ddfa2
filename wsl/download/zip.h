/* Unpacks a wheel in a distro that has neither unzip nor Python. */
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/str.h"

enum { ZIP_MOST_FILES = 1000 };

typedef struct {
    const char *path; /* Relative, and never leaves its folder. */
    Bytes data;
    bool is_deflated, is_executable;
    Bytes crc, size; /* Four bytes each, as the zip and gzip both write them. */
} ZipFile;

typedef LIST(ZipFile) ZipFiles;

/* Lists the files, without the folders. The zip is at most 4 GB. */
Error zip_parse(Bytes zip, ZipFiles *files);

/* Starts gzip for each file, so it suits a wheel of a few large ones. */
Error zip_unpack(const char *zip, const char *folder);
