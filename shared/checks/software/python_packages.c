/* Every package with GPU code beside the frameworks. */
#include "shared/checks/checks.h"

#include "shared/checks/software/scanned_packages.h"

void check_python_packages(const Subject *subject, Finding *finding)
{
    const PythonFacts *python = &subject->distro->python;
    if (!python->is_scanned)
        return;
    StrList names = {0};
    FOR_EACH (const ScannedPackage, package, python->scanned)
        if (!descriptor_named(package->descriptor) && package->code.for_cuda == SEEN_YES)
            strlist_add(&names, scanned_package_text(subject, package));
    if (names.count == 0)
        skip(finding, TR("No other package in %s has GPU code."), python->environment.root);
}
