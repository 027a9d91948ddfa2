#include "shared/frameworks/own_code.h"

#include "shared/base/version.h"
#include "shared/compat/frameworks.h"
#include "shared/os/files.h"

/* The plugin's name tells the CUDA, and before there were plugins jaxlib's version did. */
static void read_build(const Package *record, Packages packages, Framework *jax)
{
    if (!record)
        return;
    const GpuPackage *descriptor = descriptor_named("jax");
    const Package *jaxlib = package_find(packages, "jaxlib");
    const char *major = jaxlib ? str_behind(jaxlib->version, "+cuda") : NULL;
    FOR_EACH (const Package, package, packages)
        if (str_ends(plugin_ending(package->name, descriptor), "-plugin"))
            major = plugin_ending(package->name, descriptor);
    if (version_is_valid(major)) {
        jax->for_cuda = SEEN_YES;
        jax->cuda = str_format("%.2s", major);
        const FrameworkBuild *build =
            framework_build(descriptor, jaxlib ? jaxlib->version : jax->version, jax->cuda);
        jax->cudnn = build ? str_until(build->cudnn, ".") : NULL;
    } else if (!jaxlib || version_compare(jaxlib->version, FIRST_JAXLIB_WITHOUT_CUDA) >= 0 ||
               !folder_exists(path_join(jaxlib->site, "jaxlib/cuda"))) {
        jax->for_cuda = SEEN_NO;
    }
}

const OwnCode jax_code = {.read_build = read_build};
