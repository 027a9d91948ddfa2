/* What the tables warn of in a plan that stands. */
#include "shared/plan/choices.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"

static bool applies(const ReleaseCaveat *caveat, const Choice *choice,
                    const Constraints *constraints)
{
    const char *glibc = constraints->system == TARGET_WINDOWS ? NULL : constraints->glibc;
    return version_is_between(choice->version, caveat->first, caveat->last) &&
           (!caveat->from_glibc || version_is_between(glibc, caveat->from_glibc, NULL)) &&
           constraints->newest_sm >= caveat->from_sm;
}

static void add_of_wheel(StrList *caveats, const Choice *wheel, const Constraints *constraints)
{
    if (wheel->build->unconfirmed.version || wheel->build->unconfirmed.cuda)
        strlist_add(caveats, str_format(TR("No first-hand source confirms this build of %s."),
                                        wheel->descriptor->title));
    FOR_ROWS (ReleaseCaveat, caveat, wheel->descriptor->caveats)
        if (applies(caveat, wheel, constraints))
            strlist_add(caveats, TR(caveat->text));
}

/* The clash may be that of a release's other build, where that one has code for the GPU. */
static const char *what_was_overlooked(const VersionPlan *plan, Error clash,
                                       const Constraints *constraints)
{
    FOR_EACH (const Choice, choice, plan->frameworks) {
        if (!choice->from_source &&
            targets_code_for(build_targets(choice->build), constraints->oldest_sm) == CODE_NONE)
            return str_format(TR("%s %s for CUDA %s has no code for compute capability %s."),
                              choice->descriptor->title, choice->version, choice->build->cuda,
                              capability_of(constraints->oldest_sm));
    }
    return clash;
}

StrList caveats_of(const VersionPlan *plan, Error clash, const Wishes *wishes,
                   const Constraints *constraints)
{
    StrList caveats = {0};
    if (clash)
        strlist_add(&caveats, str_format(TR("This may fail, by figures that are not confirmed: %s"),
                                         what_was_overlooked(plan, clash, constraints)));
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (!choice->from_source)
            add_of_wheel(&caveats, choice, constraints);
    const char *oldest = oldest_cuda_for_glibc(constraints->glibc);
    if (wishes_name_a_framework(wishes) && !wishes->cuda.is_wanted)
        return caveats;
    if (!cuda_compiles_with_glibc(constraints, plan->cuda))
        strlist_add(&caveats,
                    str_format(TR("The nvcc of CUDA %s cannot compile with glibc %s, whose headers "
                                  "clash with its math_functions.h. That takes CUDA %s or later."),
                               plan->cuda, constraints->glibc, oldest));
    else if (constraints->system != TARGET_WINDOWS && version_is_of(plan->cuda, oldest))
        strlist_add(&caveats, str_format(TR("No CUDA before %s can compile with glibc %s."), oldest,
                                         constraints->glibc));
    return caveats;
}
