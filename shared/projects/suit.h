/* Finds the builds for this GPU among the releases that a project allows. */
#pragma once

#include "shared/plan/plan.h"
#include "shared/plan/project_commands.h"
#include "shared/projects/resolution.h"

typedef struct {
    /* Asks the project's tool what it would install with the demand on top of the files. */
    Error (*resolve)(void *context, const Demand *demand, Resolution *resolution);
    void *context;
    const char *file;
    bool has_hashes; /* Then nothing may be added to it. */
    bool compiles;   /* Its caller sees to the packages that must be compiled. */
    Constraints constraints;
    const PythonFacts *installed; /* NULL for a new environment. */
} Suitor;

typedef struct {
    VersionPlan plan; /* Without frameworks if the project has none. */
    Recipe recipe;    /* The plan's, for what it removes and what it takes from conda. */
    Demand demand;
    Resolution resolution; /* With that demand. */
    StrList notes;
    const char *other_python; /* With an error: a Python with which there would be a plan. */
} Suit;

/* The frameworks and other GPU packages among what is resolved, each in that very release. */
Wishes suit_wishes(const Resolution *resolution);

/* `wanted` is what the files give by themselves. The demand has been resolved, as the last question
 * of all, unless it is empty. */
Error suit_wheels(const Suitor *suitor, const Resolution *wanted, Suit *suit);

typedef struct {
    StrList specs;    /* To add to the project's. None if its builds will do. */
    const char *cuda; /* What they may ask of the system. */
} CondaDemand;

/* For the frameworks that conda has among the packages. */
CondaDemand suit_conda_demand(const Resolution *wanted, const Constraints *constraints);

/* Adds those frameworks to the plan, with a note each. */
void suit_conda_frameworks(const Resolution *resolution, Suit *suit);

/* Says that no build of them runs here. `cause` is the tool's complaint, or NULL. */
Error suit_conda_refusal(const char *file, const Resolution *wanted, const Constraints *constraints,
                         Error cause);
