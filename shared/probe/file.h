#pragma once

#include "shared/facts/host.h"

FileFacts probe_file(const char *path);

/* Unknown if the system would not say. */
Seen probe_presence(const char *path);

/* The volume that holds the path, or would hold it. */
Volume probe_volume(const char *path);
