/* What the tables warn of in a plan that stands. */
#include "shared/plan/package_choices.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"

bool caveat_applies(const ReleaseCaveat *caveat, const Choice *choice,
                    const Constraints *constraints)
{
    const char *glibc = constraints->system == TARGET_WINDOWS ? NULL : constraints->glibc;
    return version_is_between(choice->version, caveat->first, caveat->last) &&
           (!caveat->from_glibc || version_is_between(glibc, caveat->from_glibc, NULL)) &&
           constraints->newest_sm >= caveat->from_sm;
}

static const char *beyond_tables(const Choice *wheel, const Constraints *constraints)
{
    const GpuPackage *descriptor = wheel->descriptor;
    if (constraints->listing.descriptor == descriptor)
        return str_format(
            TR("%s %s is newer than wslcuda's tables, and was found at %s. Whether it "
               "has code for this GPU shows when it is tried."),
            descriptor->title, wheel->version, constraints->listing.address);
    return str_format(
        descriptor->index
            ? TR("%s %s is newer than wslcuda's tables, and without the network its builds could "
                 "not be looked up. This assumes those of %s; an install asks the index.")
            : TR("%s %s is newer than wslcuda's tables, and could not be looked up here. This "
                 "assumes that it installs as %s does; pip tells whether it exists."),
        descriptor->title, wheel->version, descriptor->builds->version);
}

static void add_of_package(StrList *caveats, const PackageChoice *choice, const VersionPlan *plan)
{
    if (choice->is_kept)
        return;
    if (choice->cuda && !version_agrees(choice->cuda, plan->cuda, 1))
        strlist_add(caveats, str_format(TR("%s takes CUDA %lld, and the others %lld. It gets "
                                           "libraries of its own, which lie apart from theirs."),
                                        choice->known->title, version_part(choice->cuda, 0),
                                        version_part(plan->cuda, 0)));
    if (choice->build->chooses_torch)
        strlist_add(caveats, str_format(TR("Which PyTorch %s %s takes is not in wslcuda's tables, "
                                           "and could not be looked up here. pip reads its pin."),
                                        choice->known->title, choice->first));
    if (choice->build->caveat)
        strlist_add(caveats, TR(choice->build->caveat));
}

static void add_of_wheel(StrList *caveats, const Choice *wheel, const Constraints *constraints)
{
    if (wheel->is_kept)
        strlist_add(caveats,
                    str_format(TR("%s %s is installed and suits this machine, so it stays."),
                               wheel->descriptor->title, wheel->version));
    if (wheel->is_kept || wheel->is_left_to_pip)
        return;
    if (release_is_beyond_tables(wheel->descriptor, wheel->version))
        strlist_add(caveats, beyond_tables(wheel, constraints));
    else if (wheel->build->unconfirmed.version || wheel->build->unconfirmed.cuda)
        strlist_add(caveats, str_format(TR("No first-hand source confirms this build of %s."),
                                        wheel->descriptor->title));
    if (constraints->system == TARGET_WINDOWS &&
        str_eq(wheel->build->version, last_release_for_windows(wheel->descriptor)))
        strlist_add(caveats,
                    str_format(TR("%s %s is the last that can use the GPU on Windows itself. For a "
                                  "newer one WSL is the way: wslcuda up %s"),
                               wheel->descriptor->title, version_major_minor(wheel->version),
                               wheel->descriptor->name));
    FOR_ROWS (ReleaseCaveat, caveat, wheel->descriptor->caveats)
        if (caveat_applies(caveat, wheel, constraints))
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
    FOR_EACH (const PackageChoice, choice, plan->packages)
        add_of_package(&caveats, choice, plan);
    const char *oldest = oldest_cuda_for_glibc(constraints->glibc);
    if (wishes_name_a_framework(wishes) && !wishes->cuda.is_wanted)
        return caveats;
    if (!cuda_compiles_with_glibc(constraints, plan->cuda))
        strlist_add(&caveats,
                    str_format(TR("The math_functions.h of CUDA %s clashes with glibc %s, so "
                                  "wslcuda install mends it. CUDA %s or later needs no mending."),
                               plan->cuda, constraints->glibc, oldest));
    else if (constraints->system != TARGET_WINDOWS && version_is_of(plan->cuda, oldest))
        strlist_add(&caveats,
                    str_format(TR("CUDA %s is the oldest that needs no mending for glibc %s."),
                               oldest, constraints->glibc));
    return caveats;
}
