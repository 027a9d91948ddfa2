#include "shared/compat/frameworks.h"

#include "shared/base/version.h"

bool build_exists_on(const FrameworkBuild *build, bool windows)
{
    return !build->only_on || str_eq(build->only_on, windows ? "windows" : "linux");
}

bool build_covers(const FrameworkBuild *build, const char *version)
{
    return version_is_of(version, build->first) ||
           version_is_between(version, build->first, build->version);
}

const FrameworkBuild *framework_build(const GpuPackage *descriptor, const char *version,
                                      const char *cuda)
{
    FOR_ROWS (FrameworkBuild, build, descriptor->builds)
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

const char *build_label(const char *cuda)
{
    return str_format("cu%s", str_replace(cuda, ".", ""));
}

const char *cuda_of_build_label(const char *label)
{
    long long digits = version_part(str_after(label, "cu"), 0);
    return digits > 0 ? str_format("%lld.%lld", digits / 10, digits % 10) : NULL;
}

const char *with_cuda_major(const char *text, const char *cuda)
{
    return str_replace(text, "{major}", str_format("%lld", version_part(cuda, 0)));
}

const InstallRule *install_rule(const GpuPackage *descriptor, const char *version)
{
    const InstallRule *rule = descriptor->installs;
    while (rule->source && !version_is_between(version, rule->first, rule->last))
        rule++;
    return rule;
}

const char *distribution_to_install(const GpuPackage *descriptor, const char *version)
{
    return str_or(install_rule(descriptor, version)->distribution,
                  descriptor->distributions.items[0]);
}

bool release_has_flag_at(const GpuPackage *descriptor, const char *version, size_t offset)
{
    FOR_ROWS (ReleaseTraits, row, descriptor->traits)
        if (*(const bool *)((const char *)row + offset) &&
            version_is_between(version, row->first, row->last))
            return true;
    return false;
}

const char *library_opened_by(const char *package, const char *version)
{
    FOR_ROWS (OpenedLibrary, row, opened_libraries)
        if (str_eq(package, row->package) && version_is_between(version, row->first, row->last))
            return row->library;
    return NULL;
}
