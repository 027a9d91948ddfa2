/* Unpacks a zip of any size with minizip, in the same small memory. */
#pragma once

#include "shared/download/unpacking.h"

enum { ZIP_MOST_ENTRIES = 100000 };

/* Writes only new files below the folder, each flushed to the disk. After a failure `cause` is a
 * phrase, and what was written stays for the caller to remove. */
UnpackingEnd zip_extract(const char *zip, const char *folder, const char **cause);
