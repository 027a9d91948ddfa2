/* Each side's last facts, for when that side cannot be started. A damaged file counts as none. */
#pragma once

#include "shared/facts/facts.h"

/* A GUID may come from the other side, so this returns NULL for one that could name another file.
 */
const char *guid_as_name(const char *guid);

const char *cache_host_path(const char *home);

/* Windows does this also when it answers, since a call on its drive is slow from a distro. */
void cache_store_host(const char *home, const HostFacts *host);

/* Those that are live and have a GUID. */
void cache_store_distros(const char *home, const Facts *facts);

/* Fills each absent half that has a stored copy, and marks it as cached. */
void cache_fill(const char *home, Facts *facts);
