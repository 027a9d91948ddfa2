/* What one check concludes. */
#pragma once

#include "shared/actions/repair.h"
#include "shared/facts/facts.h"

/* From least to worst. */
typedef enum { STATUS_SKIP, STATUS_OK, STATUS_WARN, STATUS_FAIL } Status;

typedef enum { ON_WINDOWS, IN_DISTRO, ON_EITHER_SIDE } Place;

typedef struct {
    Place place;
    const char *text;
} Remedy;

typedef struct {
    const char *id;
    bool about_host;
    const DistroHalf *half; /* NULL for the host, and when there is no distro. */
    const char *cached_at;  /* When the facts were taken; NULL unless they are cached. */
    Status status;
    const char *summary;
    StrList details;
    const char *advice;
    LIST(Remedy) remedies; /* Commands to paste, in order. */
    Repairs repairs;       /* For all of its problems, not just the one in the summary. */
    size_t problem_count;
    bool awaits_restart; /* The files are right already, and WSL has not read them yet. */
} Finding;

typedef LIST(Finding) Findings;

const char *status_name(Status status);

/* These set the summary, unless a problem already has it: then their text becomes a detail. */
void pass(Finding *finding, const char *format, ...) PRINTF_LIKE(2);
void skip(Finding *finding, const char *format, ...) PRINTF_LIKE(2);

/* The first of the worst problems gets the summary, and the others become details. These return
 * whether this problem has it now, and so should give its advice. */
bool warn(Finding *finding, const char *format, ...) PRINTF_LIKE(2);
bool fail(Finding *finding, const char *format, ...) PRINTF_LIKE(2);
bool flag(Finding *finding, Status status, const char *summary);

void note(Finding *finding, const char *format, ...) PRINTF_LIKE(2);
void advise(Finding *finding, const char *format, ...) PRINTF_LIKE(2);
void remedy(Finding *finding, Place place, const char *format, ...) PRINTF_LIKE(3);

/* What `fix` may do: the first without being asked for this check, the second only then. A repair
 * that could have no effect in that distro is left out. */
void offer(Finding *finding, Repair repair);
void offer_if_named(Finding *finding, Repair repair);

/* Returns the command that makes the finding's repairs, or NULL if it has none. */
const char *repair_command(const Finding *finding);

/* Says where a remedy is to be pasted, as in "In PowerShell". */
const char *place_text(const Finding *finding, Place place);
