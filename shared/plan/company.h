/* What a plan takes in beside the wishes, and what is left to settle once all is chosen. */
#pragma once

#include "shared/plan/package_choices.h"

/* One of the two pointers is set. */
typedef struct {
    const GpuPackage *descriptor;
    const KnownPackage *known;
    WishReason reason;
} Company;

typedef LIST(Company) Companies;

/* What is installed, and what the plan's frameworks bring. The most important come first. */
Companies company_of(const Wishes *wishes, const VersionPlan *plan, const Constraints *constraints);

/* Sets apart what was only planned around, and chooses the toolkit to compile with. */
void plan_settle(const Wishes *wishes, const Constraints *constraints, VersionPlan *plan);

/* Returns the row by which it starts that tool as it runs, or NULL. */
const RunTimeTool *package_run_time_tool(const PackageChoice *choice, const char *tool);

/* Whether the release that pip will take, the newest of its range, lies in that one. */
bool package_choice_meets(const PackageChoice *choice, const char *first, const char *last);

/* Sets the plan's toolkit, if one of its packages is compiled or starts nvcc. */
void plan_choose_toolkit(const Wishes *wishes, const Constraints *constraints, VersionPlan *plan);
