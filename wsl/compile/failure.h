/* Known ways in which a build fails, told by its output. */
#pragma once

#include "shared/data/error_lines.h"
#include "shared/facts/facts.h"
#include "wsl/os/child.h"

/* Returns NULL for a line that tells of none. */
const KnownFailure *failure_in_line(const char *line);

/* Says what the kernel's count proves, and how to get more memory. `fewer_jobs` says how to ask for
 * those. */
void explain_lack_of_memory(const Facts *facts, const ChildEnd *end, const char *fewer_jobs);
