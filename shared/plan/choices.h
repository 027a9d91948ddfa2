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

/* Every way to get the wished version, best first: ready wheels, then builds from source. */
Candidates candidates_for(Wish wish, const Wishes *wishes, const Constraints *constraints,
                          Strictness strictness);

/* Returns NULL if each has a clash. */
const Choice *first_fitting(Candidates candidates);

/* Says why no candidate fits, and what would. */
Error explain_clash(Wish wish, const Wishes *wishes, const Constraints *constraints);

/* Says which driver a CUDA needs. */
const char *driver_clash_text(const char *what, const char *cuda, const Constraints *constraints);

/* Plans the toolkit, cuDNN and NCCL alone. */
Error plan_toolkit(const Wishes *wishes, const Constraints *constraints, Strictness strictness,
                   VersionPlan *plan);

/* What the tables warn of in a plan. `clash` is what was overlooked to get it, or NULL. */
StrList caveats_of(const VersionPlan *plan, Error clash, const Wishes *wishes,
                   const Constraints *constraints);
