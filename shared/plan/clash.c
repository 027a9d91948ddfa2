/* Puts into words why there is no plan. */
#include "shared/plan/choices.h"

#include "shared/base/version.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"

const char *driver_clash_text(const char *what, const char *cuda, const Constraints *constraints)
{
    const char *needed = driver_minimum_for(cuda, constraints->system != TARGET_LINUX);
    const char *has = str_empty(constraints->driver)
                          ? str_format(TR("this one runs CUDA up to %s"), constraints->driver_cuda)
                          : str_format(TR("this one is %s"), constraints->driver);
    if (!*needed)
        return str_format(TR("%s needs a newer driver; %s."), what, has);
    return str_format(constraints->system == TARGET_WSL
                          ? TR("%s needs driver %s or later on Windows; %s.")
                          : TR("%s needs driver %s or later; %s."),
                      what, needed, has);
}

static Error unknown_release(Wish wish, const Constraints *constraints)
{
    const GpuPackage *descriptor = wish.descriptor;
    const IndexListing *listing = &constraints->listing;
    if (listing->descriptor == descriptor && listing->builds.count > 0)
        return str_format(TR("%s has no build of %s %s for this driver and GPU. Its newest is %s."),
                          listing->address, descriptor->title, str_or(wish.version, ""),
                          listing->builds.items[0].version);
    if (listing->descriptor == descriptor)
        return str_format(TR("%s lists no build of %s for this driver and GPU."), listing->address,
                          descriptor->title);
    const FrameworkBuild *oldest = descriptor->builds;
    while (oldest[1].version)
        oldest++;
    return str_format(TR("%s %s is no release that wslcuda knows; it knows %s to %s."),
                      descriptor->title, wish.version, oldest->first, descriptor->builds->version);
}

static const char *cudas_of_wheels(Candidates candidates, const char *version)
{
    StrList cudas = {0};
    FOR_EACH (const Candidate, candidate, candidates)
        if (!candidate->choice.from_source && str_eq(candidate->choice.version, version))
            strlist_add_once(&cudas, candidate->choice.build->cuda);
    return str_join(cudas, ", ");
}

const char *way_through_wsl(const char *name, const char *version)
{
    return str_format(TR("Use it in WSL, which this sets up: wslcuda up %s%s%s"), name,
                      version ? "=" : "", str_or(version, ""));
}

const char *last_release_for_windows(const GpuPackage *descriptor)
{
    FOR_ROWS (FrameworkBuild, build, descriptor->builds)
        if (build_exists_on(build, true))
            return str_eq(build->version, descriptor->builds->version) ? NULL : build->version;
    return NULL;
}

static const char *system_clash_text(const Choice *choice, const char *name)
{
    const char *last = last_release_for_windows(choice->descriptor);
    if (last && version_compare(choice->version, last) > 0)
        return str_format(
            TR("%s has no GPU support on Windows itself, where %s was the last to have it."), name,
            version_major_minor(last));
    return str_format(TR("%s has no GPU build for Windows itself."), name);
}

/* Last, since it ends with a command. */
static void add_way_through_wsl(StrList *said, Wish wish, const Wishes *wishes,
                                const Constraints *constraints)
{
    Constraints in_wsl = *constraints;
    in_wsl.system = TARGET_WSL;
    in_wsl.python = NULL;
    in_wsl.listing = (IndexListing){0};
    Constraints any_python = *constraints;
    any_python.python = NULL;
    if (constraints->system == TARGET_WINDOWS &&
        !first_fitting(candidates_for(wish, wishes, &any_python, HEED_UNCONFIRMED)) &&
        first_fitting(candidates_for(wish, wishes, &in_wsl, HEED_UNCONFIRMED)))
        strlist_add(said, way_through_wsl(wish.descriptor->name, wish.version));
}

static StrList reasons(Wish wish, const Candidate *nearest, Candidates all, const Wishes *wishes,
                       const Constraints *constraints)
{
    const Choice *choice = &nearest->choice;
    const FrameworkBuild *build = choice->build;
    const char *name =
        str_format("%s %s", wish.descriptor->title, str_or(wish.version, choice->version));
    StrList said = {0};
    if (nearest->clashes & CLASH_SYSTEM)
        strlist_add(&said, system_clash_text(choice, name));
    if (nearest->clashes & CLASH_GPU)
        strlist_add(&said,
                    str_format(TR("No build of %s (CUDA %s) has code for compute capability %s."),
                               name, cudas_of_wheels(all, choice->version),
                               capabilities_text(constraints)));
    if (nearest->clashes & CLASH_DRIVER)
        strlist_add(&said, driver_clash_text(str_format(TR("%s with CUDA %s"), name, choice->cuda),
                                             choice->cuda, constraints));
    if (nearest->clashes & CLASH_CUDA)
        strlist_add(
            &said,
            str_format(TR("%s is built for CUDA %s. For this machine that is %s, and not %s."),
                       name, cudas_of_wheels(all, choice->version), choice->cuda,
                       wishes->cuda.version));
    if (nearest->clashes & CLASH_CUDNN)
        strlist_add(&said, str_format(TR("%s goes with cuDNN %s, not %s."), name, choice->cudnn,
                                      wishes->cudnn.version));
    if (nearest->clashes & CLASH_PYTHON)
        strlist_add(&said,
                    str_format(TR("%s supports Python %s to %s, not %s: use Python %s."), name,
                               build->first_python, build->last_python, constraints->python,
                               version_compare(constraints->python, build->last_python) > 0
                                   ? build->last_python
                                   : build->first_python));
    return said;
}

/* The fitting release with the fewest others between it and the wished one. */
static const Choice *nearest_release(Wish wish, const Wishes *wishes,
                                     const Constraints *constraints)
{
    const char *wished = wish.version;
    wish.version = NULL;
    Candidates all = candidates_for(wish, wishes, constraints, HEED_UNCONFIRMED);
    const Choice *newer = NULL;
    FOR_EACH (const Candidate, candidate, all) {
        const Choice *choice = &candidate->choice;
        if (candidate->clashes || choice->from_source)
            continue;
        if (version_compare(choice->version, wished) < 0)
            return newer ? newer : choice;
        if (!newer || !str_eq(newer->version, choice->version))
            newer = choice;
    }
    return newer;
}

const char *nearest_working_release(const GpuPackage *descriptor, const char *version,
                                    const Constraints *constraints)
{
    Wishes wishes = wishes_for(descriptor, version);
    const Choice *nearest = nearest_release(wishes.frameworks.items[0], &wishes, constraints);
    return nearest ? nearest->version : NULL;
}

Error explain_clash(Wish wish, const Wishes *wishes, const Constraints *constraints)
{
    Candidates all = candidates_for(wish, wishes, constraints, HEED_UNCONFIRMED);
    if (all.count == 0)
        return unknown_release(wish, constraints);
    const Candidate *nearest = all.items;
    FOR_EACH (const Candidate, candidate, all)
        if (candidate->clashes < nearest->clashes &&
            (!candidate->choice.from_source || candidate->clashes <= CLASH_PYTHON))
            nearest = candidate;
    StrList said = reasons(wish, nearest, all, wishes, constraints);
    if (release_is_beyond_tables(wish.descriptor, wish.version) &&
        constraints->listing.descriptor != wish.descriptor)
        strlist_add(&said,
                    str_format(TR("That is assumed from %s, since this release is newer than "
                                  "wslcuda's tables and was not looked up."),
                               wish.descriptor->builds->version));
    const Choice *other = nearest_release(wish, wishes, constraints);
    if (other)
        strlist_add(
            &said,
            str_format(
                TR("With everything else as it is, the nearest release that works is %s %s."),
                wish.descriptor->title, other->version));
    add_way_through_wsl(&said, wish, wishes, constraints);
    return str_join(said, " ");
}
