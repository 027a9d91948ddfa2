#include "shared/compat/frameworks.h"

#include "shared/base/version.h"

const GpuPackage *framework_package(FrameworkId id)
{
    const GpuPackage *package = gpu_packages;
    while (package->source && !str_eq(package->name, framework_modules[id]))
        package++;
    return package;
}

const FrameworkBuild *framework_builds(FrameworkId id)
{
    return framework_package(id)->builds;
}

bool build_exists_on(const FrameworkBuild *build, bool windows)
{
    return !build->only_on || str_eq(build->only_on, windows ? "windows" : "linux");
}

bool build_covers(const FrameworkBuild *build, const char *version)
{
    return version_is_of(version, build->first) ||
           version_is_between(version, build->first, build->version);
}

const FrameworkBuild *framework_build(FrameworkId id, const char *version, const char *cuda)
{
    FOR_ROWS (FrameworkBuild, build, framework_builds(id))
        if (build_exists_on(build, false) && build_covers(build, version) &&
            (!cuda || version_is_of(build->cuda, cuda)))
            return build;
    return NULL;
}

StrList build_targets(const FrameworkBuild *build)
{
    StrList targets = str_split(build->targets, " ");
    FOR_EACH (const char *, target, targets)
        *target = str_format(str_ends(*target, "+") ? "compute_%lld" : "sm_%lld",
                             version_part(*target, 0));
    return targets;
}

const char *library_opened_by(const char *package, const char *version)
{
    FOR_ROWS (OpenedLibrary, row, opened_libraries)
        if (str_eq(package, row->package) && version_is_between(version, row->first, row->last))
            return row->library;
    return NULL;
}
