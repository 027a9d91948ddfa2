/* The planner, from words to text. */
#pragma once

#include "shared/plan/plan.h"

/* The driver may be NULL. */
Constraints machine(TargetSystem system, const char *driver, const char *capabilities);

Error try_plan(const char *words, Constraints constraints, VersionPlan *plan);

/* Returns the versions as "torch=2.8 cuda=12.8 ...", then notes and commands; or the clash. */
const char *planned(const char *words, Constraints constraints);
