/* Finds a framework in the sites, and what it is built for. */
#include "shared/probe/packages.h"

#include "shared/base/version.h"
#include "shared/compat/frameworks.h"
#include "shared/frameworks/own_code.h"
#include "shared/os/files.h"

static const Package *record_of(const GpuPackage *descriptor, Packages packages, const char *site)
{
    const Package *record = NULL;
    FOR_EACH (const Package, package, packages) {
        if (texts_have(descriptor->distributions, package->name) &&
            (!site || str_eq(package->site, site)) &&
            (!record || version_compare(package->version, record->version) > 0))
            record = package;
    }
    return record;
}

static void read_label(const GpuPackage *descriptor, Framework *framework)
{
    const char *label = str_behind(framework->version, "+");
    framework->for_rocm = str_starts(label, "rocm");
    framework->cuda = cuda_of_build_label(label);
    if (framework->cuda) {
        framework->for_cuda = SEEN_YES;
        const FrameworkBuild *build =
            framework_build(descriptor, framework->version, framework->cuda);
        framework->cudnn = build ? str_until(build->cudnn, ".") : NULL;
    } else if (framework->for_rocm || str_eq(label, "cpu")) {
        framework->for_cuda = SEEN_NO;
    }
}

Framework framework_read(const GpuPackage *descriptor, StrList sites, Packages packages)
{
    /* A folder without these is a remnant, which Python passes over. */
    StrList marks = strlist_of(descriptor->marks);
    strlist_add(&marks, "__init__.py");
    Framework framework = {0};
    FOR_EACH (const char *, site, sites)
        if (!framework.folder && first_existing(path_join(*site, descriptor->name), marks))
            framework.folder = path_join(*site, descriptor->name);
    const Package *record =
        record_of(descriptor, packages, framework.folder ? path_parent(framework.folder) : NULL);
    framework.installed = seen_if(record || framework.folder);
    if (record) {
        framework.version = record->version;
        framework.from_conda = record->from_conda;
    }
    const OwnCode *own = own_code_of(descriptor);
    if (own->read_build)
        own->read_build(record, packages, &framework);
    else
        read_label(descriptor, &framework);
    return framework;
}
