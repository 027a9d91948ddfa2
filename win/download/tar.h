/* Reads a plain tar file. The tar.exe of Windows 10 cannot unpack what conda-forge publishes. */
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/str.h"

typedef struct {
    const char *path;
    Bytes content;
} TarFile;

typedef LIST(TarFile) TarFiles;

/* For a file with a pinned digest: it gives ordinary files alone, and knows no long names. Fails if
 * the file is cut short, or a path leaves its folder. */
bool tar_read(Bytes tar, TarFiles *files);
