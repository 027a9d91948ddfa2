/* Loads an environment's packages into the loader's model, as an import would. */
#pragma once

#include "shared/facts/known_packages.h"
#include "shared/loader/process.h"
#include "shared/scan/distributions.h"

typedef struct {
    const PythonFacts *python;
    StrList variables;
    Distributions distributions;
    Index by_name;         /* The one that Python imports. */
    StrList wheel_folders; /* Where NVIDIA's wheels keep their libraries. */
    const Process *interpreter;
    const Process *torch;   /* After `import torch`; NULL without it. */
    const char *torch_cuda; /* Empty unless that is a build for CUDA. */
} Scan;

/* The environment's root may be empty. */
Scan *scan_begin(const Loader *loader, const PythonFacts *python, StrList variables,
                 Distributions distributions);

/* One for each package with GPU code or a descriptor, in the order of import. None is loaded yet.
 */
ScannedPackages scan_list_packages(const Scan *scan);

/* The libraries that these distributions, and all that they require, could open for each other. */
StrList scan_libraries_around(const Scan *scan, StrList names);

/* Call it for PyTorch before any package is loaded. It also corrects the framework's cuDNN. */
LoadedCode scan_framework(Scan *scan, const GpuPackage *descriptor, Framework *framework);

LoadedCode scan_package(const Scan *scan, const ScannedPackage *package);

/* For a program or library that may lie anywhere, and the GPU plug-ins that it is known to open. */
LoadedCode scan_file(const Scan *scan, const char *path);
