/* Known ways in which a build fails, told by its output. */
#pragma once

#include "compile/child.h"
#include "facts/facts.h"

typedef struct {
    const char *sign;        /* A part of a line. */
    const char *explanation; /* NULL for a lack of memory, whose advice depends on the machine. */
} KnownFailure;

/* Returns NULL for a line that tells of none. */
const KnownFailure *failure_in_line(const char *line);

/* Says what the kernel's count proves, and how to get more memory. `fewer_jobs` says how to ask for
 * those. */
void explain_lack_of_memory(const Facts *facts, const ChildEnd *end, const char *fewer_jobs);
