#include "shared/facts/descriptors.h"

StrList descriptor_names(void)
{
    StrList names = {0};
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        strlist_add(&names, descriptor->name);
    return names;
}

const GpuPackage *descriptor_named(const char *name)
{
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        if (str_eq(descriptor->name, name))
            return descriptor;
    return NULL;
}

bool package_belongs_to(const char *name, const GpuPackage *descriptor)
{
    return texts_have(descriptor->distributions, name) ||
           texts_have(descriptor->companions, name) || plugin_ending(name, descriptor);
}

const GpuPackage *descriptor_of_package(const char *name)
{
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        if (package_belongs_to(name, descriptor))
            return descriptor;
    return NULL;
}

const char *plugin_ending(const char *name, const GpuPackage *descriptor)
{
    return descriptor->plugin_prefix ? str_after(name, descriptor->plugin_prefix) : NULL;
}
