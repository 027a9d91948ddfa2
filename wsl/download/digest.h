/* SHA-256 of files, by the distro's own tools. */
#pragma once

#include "shared/download/digest.h"
#include "shared/os/task.h"

/* As digest_start, for several files in one process. It gives none if any of them fails. */
Task digests_start(StrList files);
StrList digests_of_task(const Task *task);
