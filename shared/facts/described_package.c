#include "shared/facts/described_package.h"

#include "shared/base/version.h"

const KnownPackage *described_known(const DescribedPackage *package)
{
    static const KnownTraits no_traits;
    static const RunTimeTool no_tools;
    static const NeededSetting no_settings;
    static const KnownPackage unknown = {
        .traits = &no_traits, .compiles = &no_tools, .settings = &no_settings};
    const KnownPackage *known = known_package_named(package->descriptor);
    return known ? known_package_in(known, package->record.site) : &unknown;
}

bool described_is_host(const DescribedPackage *package)
{
    const char *host = described_known(package)->host_distribution;
    return host && str_eq(package->record.name, host);
}

bool described_is_incidental(const DescribedPackage *package)
{
    bool is_cpu_twin = str_eq(package->record.name, described_known(package)->cpu_distribution);
    return package->required_by.count > 0 && (is_cpu_twin || described_is_host(package));
}

bool described_came_with_framework(const DescribedPackage *package)
{
    FOR_EACH (const char *, name, package->required_by)
        if (!descriptor_of_package(*name))
            return false;
    return described_known(package)->serves &&
           (package->required_by.count > 0 || package->record.from_conda);
}

bool described_needs_torch(const DescribedPackage *package)
{
    const KnownPackage *known = described_known(package);
    return known->serves || str_eq(known_finds_cuda(known, package->record.version), "torch");
}

const RunTimeTool *described_tool(const DescribedPackage *package, const char *tool)
{
    FOR_ROWS (RunTimeTool, row, described_known(package)->compiles)
        if (str_eq(row->tool, tool) &&
            version_is_between(package->record.version, row->first, row->last))
            return row;
    return NULL;
}

const RunTimeTool *described_tool_needed(const PythonFacts *python, const DescribedPackage *package,
                                         const char *tool)
{
    const RunTimeTool *row = described_tool(package, tool);
    if (!row || (row->unless_package && package_find(python->packages, row->unless_package)) ||
        (row->unless_variable && strlist_has(python->records.variables, row->unless_variable)))
        return NULL;
    return row;
}
