#include "shared/checks/software/scanned_packages.h"

#include "shared/compat/cuda_libraries.h"

const char *scanned_package_text(const Subject *subject, const ScannedPackage *package)
{
    const GpuPackage *framework = descriptor_named(package->descriptor);
    return framework ? framework_text(subject, framework)
                     : str_trim(str_format("%s %s", package->name, package->version));
}

StrList libraries_wanted_of_toolkit(const PythonFacts *python, const ScannedPackage *package)
{
    StrList names = {0};
    FOR_EACH (const Library, library, package->code.libraries) {
        const CudaLibrary *kind = cuda_library_of(library->name);
        const LibraryFile *winner = library_winner(library);
        bool is_at_hand = !str_empty(library->bundled.path) ||
                          (winner && (package_is_of_environment(python, winner->path) ||
                                      str_starts(winner->path, str_format("%s/", package->site))));
        if (kind && kind->is_in_toolkit && !is_at_hand && !library->is_optional)
            strlist_add(&names, library->name);
    }
    return names;
}
