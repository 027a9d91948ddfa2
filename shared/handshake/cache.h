/* Each side's last facts, for when that side cannot be started. A damaged file counts as none. */
#pragma once

#include "shared/facts/facts.h"

/* A GUID may come from the other side, so this returns NULL for one that could name another file.
 */
const char *guid_as_name(const char *guid);

const char *cache_host_path(const char *home);

/* Stores the halves that are live. A distro without a GUID is left out. */
void cache_store(const char *home, const Facts *facts);

/* Fills each absent half that has a stored copy, and marks it as cached. */
void cache_fill(const char *home, Facts *facts);
