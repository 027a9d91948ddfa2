/* The builds of a framework that exist: by the tables, by its index, or by assumption. */
#include "shared/plan/choices.h"

#include "shared/base/version.h"

bool release_is_beyond_tables(const GpuPackage *descriptor, const char *version)
{
    return version && !version_is_between(version, NULL, descriptor->builds->version);
}

static bool is_wished(const FrameworkBuild *build, const char *version)
{
    if (version_length(version) >= 3)
        return build_covers(build, version);
    return !build->only_if_named && (!version || version_is_of(build->version, version));
}

static bool is_listed(const FrameworkBuild *build, const IndexListing *listing)
{
    FOR_EACH (const ListedBuild, listed, listing->builds)
        if (build_covers(build, listed->version) && str_eq(build->cuda, listed->cuda))
            return true;
    return false;
}

/* A later release is taken to be like this one, and to run on any later Python. */
static FrameworkBuild *later_build(const FrameworkBuild *model, const char *version,
                                   const Constraints *constraints)
{
    FrameworkBuild *build = mem_copy(model, sizeof *model);
    build->version = build->first = version;
    build->only_if_named = false;
    build->unconfirmed.targets = build->unconfirmed.cudnn = build->unconfirmed.first_python = true;
    if (version_compare(constraints->python, build->last_python) > 0)
        build->last_python = constraints->python;
    return build;
}

static FrameworkBuild *build_of_listed(const GpuPackage *descriptor, const ListedBuild *listed,
                                       const Constraints *constraints)
{
    FrameworkBuild *build = later_build(descriptor->builds, listed->version, constraints);
    build->cuda = listed->cuda;
    build->cudnn = build->targets = NULL;
    build->is_experimental = build->unconfirmed.cuda = false;
    if (listed->first_python) {
        build->first_python = listed->first_python;
        build->last_python = listed->last_python;
        build->unconfirmed.first_python = build->unconfirmed.last_python = false;
    }
    return build;
}

static Builds assumed_builds(Wish wish, const Constraints *constraints)
{
    Builds builds = {0};
    const char *newest = wish.descriptor->builds->version;
    /* Further off, it is a slip of the hand. */
    if (version_part(wish.version, 0) > version_part(newest, 0) + 1)
        return builds;
    FOR_ROWS (FrameworkBuild, build, wish.descriptor->builds)
        if (str_eq(build->version, newest))
            *LIST_ADD(builds) = later_build(build, wish.version, constraints);
    return builds;
}

Builds builds_for(Wish wish, const Constraints *constraints)
{
    const IndexListing *listing = &constraints->listing;
    bool was_asked = listing->descriptor == wish.descriptor;
    if (!was_asked && release_is_beyond_tables(wish.descriptor, wish.version))
        return assumed_builds(wish, constraints);
    Builds builds = {0};
    FOR_ROWS (FrameworkBuild, build, wish.descriptor->builds)
        if (is_wished(build, wish.version) && (!was_asked || is_listed(build, listing)))
            *LIST_ADD(builds) = build;
    /* These come last, since it is not known which GPUs they have code for. */
    FOR_EACH (const ListedBuild, listed, listing->builds) {
        if (!was_asked || !release_is_beyond_tables(wish.descriptor, listed->version))
            continue;
        const FrameworkBuild *build = build_of_listed(wish.descriptor, listed, constraints);
        if (is_wished(build, wish.version))
            *LIST_ADD(builds) = build;
    }
    return builds;
}
