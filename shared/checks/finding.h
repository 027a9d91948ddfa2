/* What one check concludes. */
#pragma once

#include "shared/actions/paste.h"
#include "shared/facts/facts.h"

typedef enum { STATUS_SKIP, STATUS_OK, STATUS_WARN, STATUS_FAIL } Status;

/* What a check makes of one package, or of something else that should use the GPU. */
typedef struct {
    const char *name; /* As the headline would say it: "PyTorch 2.8.0+cpu". */
    Status status;    /* Fail: it cannot use the GPU. Warn: it can, with a flaw. Skip: unknown. */
} Rating;

typedef LIST(Rating) Ratings;

/* The kinds of problem that a check of packages can find. `explain` joins an error only with its
 * own kind. */
typedef enum {
    FAULT_LOADING, /* Libraries, symbols and versions: any that is not marked as another. */
    FAULT_KERNELS,
    FAULT_DRIVER,
    FAULT_CPU_BUILD,
    FAULT_C_COMPILER,
    FAULT_NVCC,
    FAULT_NINJA,
} Fault;

typedef struct {
    const char *id;
    bool about_host;
    const DistroHalf *half; /* NULL for the host, and when there is no distro. */
    const char *cached_at;  /* When the facts were taken; NULL unless they are cached. */
    Status status;
    const char *summary;
    StrList details;
    const char *advice;
    Actions advised; /* Shown as commands to paste, in order. For the problem in the summary. */
    Actions repairs; /* What `fix` may do, for all of its problems. */
    size_t problem_count;
    LIST(Fault) faults;  /* One for each problem. */
    bool awaits_restart; /* The files are right already, and WSL has not read them yet. */
    bool risks_data;
    Ratings ratings;
} Finding;

typedef LIST(Finding) Findings;

const char *status_name(Status status);

bool status_is_worse(Status status, Status than);

/* Whether it is a warning or a failure. */
bool is_problem(Status status);

/* These set the summary, unless a problem already has it: then their text becomes a detail. */
void pass(Finding *finding, const char *format, ...) PRINTF_LIKE(2);
void skip(Finding *finding, const char *format, ...) PRINTF_LIKE(2);

/* The first of the worst problems gets the summary, and the others become details. These return
 * whether this problem has it now, and so should give its advice. */
bool warn(Finding *finding, const char *format, ...) PRINTF_LIKE(2);
bool fail(Finding *finding, const char *format, ...) PRINTF_LIKE(2);
bool flag(Finding *finding, Status status, const char *summary);

/* Gives the kind of the problem that was flagged last. */
void mark_fault(Finding *finding, Fault fault);

/* For the headline and the chain, and apart from the finding's own status: a CPU-only build is a
 * warning, and rated as failing. Of several ratings of one name, fail counts before skip, that
 * before warn, and that before ok. */
void rate(Finding *finding, const char *name, Status status);
void ratings_add(Ratings *ratings, Rating rating);

void note(Finding *finding, const char *format, ...) PRINTF_LIKE(2);
void advise(Finding *finding, const char *format, ...) PRINTF_LIKE(2);

/* Gives the action both its faces: `fix` may do it, and its commands are shown. */
void propose(Finding *finding, Action action);

/* Only the first face, as for a problem that does not have the summary. An action that could have
 * no effect in that distro is left out. */
void offer(Finding *finding, Action action);

/* Only the second. For an action that has no commands of its own, `wslcuda fix` is shown. */
void advise_action(Finding *finding, Action action);

/* Shows `wslcuda fix`, if that has something to do. */
void advise_fix(Finding *finding);

/* These show a command that only the user can run. The second takes wslcuda's arguments. */
void advise_command(Finding *finding, Place place, const char *format, ...) PRINTF_LIKE(3);
void advise_wslcuda(Finding *finding, Place place, const char *format, ...) PRINTF_LIKE(3);

/* The same from its words, quoted for the shell of the finding's half. */
void advise_program(Finding *finding, StrList words);

/* Returns the command that makes the finding's repairs, or NULL if it has none. */
const char *repair_command(const Finding *finding);

/* Says where a command is to be pasted, as in "In PowerShell". */
const char *place_text(const Finding *finding, Place place);
