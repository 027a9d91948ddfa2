/* What the tables warn of in a plan that stands. */
#include "plan/choices.h"

#include "base/version.h"
#include "compat/toolkit.h"

static bool applies(const ReleaseCaveat *caveat, const Choice *choice, const Givens *givens)
{
    const char *glibc = givens->system == TARGET_WINDOWS ? NULL : givens->glibc;
    return version_is_between(choice->version, caveat->first, caveat->last) &&
           (!caveat->from_glibc || version_is_between(glibc, caveat->from_glibc, NULL)) &&
           givens->newest_sm >= caveat->from_sm;
}

static void add_of_wheel(StrList *caveats, FrameworkId id, const Choice *wheel,
                         const Givens *givens)
{
    if (wheel->build->unconfirmed.version || wheel->build->unconfirmed.cuda)
        strlist_add(caveats, str_format(TR("No first-hand source confirms this build of %s."),
                                        framework_titles[id]));
    FOR_ROWS (ReleaseCaveat, caveat, framework_package(id)->caveats)
        if (applies(caveat, wheel, givens))
            strlist_add(caveats, TR(caveat->text));
}

/* The clash may be that of a release's other build, where that one has code for the GPU. */
static const char *what_was_overlooked(const VersionPlan *plan, Error clash, const Givens *givens)
{
    for (int id = 0; id < FRAMEWORK_COUNT; id++) {
        const Choice *choice = &plan->frameworks[id];
        if (choice->build && !choice->from_source &&
            targets_code_for(build_targets(choice->build), givens->oldest_sm) == CODE_NONE)
            return str_format(TR("%s %s for CUDA %s has no code for compute capability %s."),
                              framework_titles[id], choice->version, choice->build->cuda,
                              capability_of(givens->oldest_sm));
    }
    return clash;
}

StrList caveats_of(const VersionPlan *plan, Error clash, const Wishes *wishes, const Givens *givens)
{
    StrList caveats = {0};
    if (clash)
        strlist_add(&caveats, str_format(TR("This may fail, by figures that are not confirmed: %s"),
                                         what_was_overlooked(plan, clash, givens)));
    for (int id = 0; id < FRAMEWORK_COUNT; id++)
        if (plan->frameworks[id].build && !plan->frameworks[id].from_source)
            add_of_wheel(&caveats, id, &plan->frameworks[id], givens);
    const char *oldest = oldest_cuda_for_glibc(givens->glibc);
    if (wishes_name_a_framework(wishes) && !wishes->cuda.is_wanted)
        return caveats;
    if (!cuda_compiles_with_glibc(givens, plan->cuda))
        strlist_add(&caveats,
                    str_format(TR("The nvcc of CUDA %s cannot compile with glibc %s, whose headers "
                                  "clash with its math_functions.h. That takes CUDA %s or later."),
                               plan->cuda, givens->glibc, oldest));
    else if (givens->system != TARGET_WINDOWS && version_is_of(plan->cuda, oldest))
        strlist_add(&caveats, str_format(TR("No CUDA before %s can compile with glibc %s."), oldest,
                                         givens->glibc));
    return caveats;
}
