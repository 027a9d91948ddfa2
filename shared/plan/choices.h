/* The builds of one framework, measured against the constraints. */
#pragma once

#include "shared/plan/plan.h"

/* From the hardest to get around to the easiest. */
typedef enum {
    CLASH_SYSTEM = 32,
    CLASH_GPU = 16,
    CLASH_DRIVER = 8,
    CLASH_CUDA = 4,
    CLASH_CUDNN = 2,
    CLASH_PYTHON = 1,
} Clash;

typedef struct {
    Choice choice;
    unsigned clashes;
} Candidate;

typedef LIST(Candidate) Candidates;

/* Whether a figure that is only reported or assumed can rule a choice out. */
typedef enum { HEED_UNCONFIRMED, OVERLOOK_UNCONFIRMED } Strictness;

/* How much of an environment must stay as it is. */
typedef enum {
    KEEP_INSTALLED, /* What works stays, unless it was named. */
    KEEP_NEWER,     /* What works gives way to no older release, unless that one was named. */
    KEEP_NOTHING,
} Keeping;

/* One search for a plan. */
typedef struct {
    const Wishes *wishes;
    const Constraints *constraints;
    Strictness strictness;
    Keeping keeping;
    bool mixes_majors; /* A package may bring libraries of another CUDA, where none collide. */
} Attempt;

typedef LIST(const FrameworkBuild *) Builds;

/* The builds that a wish may be met with, newest first: those of the table, or those that the index
 * has listed. For a newer release that was not looked up, the newest known one stands in. */
Builds builds_for(Wish wish, const Constraints *constraints);

Candidate candidate_of(Wish wish, const FrameworkBuild *build, const Wishes *wishes,
                       const Constraints *constraints, bool overlooks);

/* Every way to get the wished version, best first: ready wheels, then builds from source. */
Candidates candidates_for(Wish wish, const Wishes *wishes, const Constraints *constraints,
                          Strictness strictness);

/* The same, with what is installed in its place among them. */
Candidates candidates_keeping(Wish wish, const Attempt *attempt);

/* Returns NULL if each has a clash. */
const Choice *first_fitting(Candidates candidates);

/* The installed build if it suits the constraints, else NULL. */
const Choice *working_choice(const GpuPackage *descriptor, const Wishes *wishes,
                             const Constraints *constraints);

/* Looks for a plan of every framework and package that is wished. */
bool search_plan(const Attempt *attempt, VersionPlan *plan);

/* Says why no candidate fits, and what would. */
Error explain_clash(Wish wish, const Wishes *wishes, const Constraints *constraints);

/* Says why search_plan finds nothing. */
Error explain_no_plan(const Wishes *wishes, const Constraints *constraints);

/* NULL unless its later releases have left Windows itself. */
const char *last_release_for_windows(const GpuPackage *descriptor);

/* Says which driver a CUDA needs. */
const char *driver_clash_text(const char *what, const char *cuda, const Constraints *constraints);

/* Plans the toolkit, cuDNN and NCCL alone. */
Error plan_toolkit(const Wishes *wishes, const Constraints *constraints, Strictness strictness,
                   VersionPlan *plan);

bool caveat_applies(const ReleaseCaveat *caveat, const Choice *choice,
                    const Constraints *constraints);

/* What the tables warn of in a plan. `clash` is what was overlooked to get it, or NULL. */
StrList caveats_of(const VersionPlan *plan, Error clash, const Wishes *wishes,
                   const Constraints *constraints);
