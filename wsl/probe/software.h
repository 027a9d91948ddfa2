/* The probes of what is installed: libraries, toolkits, frameworks and Docker. They read files, and
 * start no program but a compiler whose name does not tell its version. */
#pragma once

#include "shared/facts/distro.h"
#include "wsl/scan/scan.h"

/* What the user's programs start in. */
typedef struct {
    const ShellFacts *shell;
    const char *search_path;
    Loader loader;
    const PythonFacts *python;
    const ToolkitFacts *toolkits;
    Packages conda; /* Of the Python environment. */
    Distributions distributions;
    Scan *scan;
} Surroundings;

/* `environment` is the value of --env, or NULL. The shell's facts become those of a terminal in
 * which that environment is active. */
void probe_software(DistroFacts *facts, const char *environment, int timeout_seconds);

/* The part of that which follows the choice of facts->python.environment. */
void probe_in_environment(DistroFacts *facts, int timeout_seconds);

/* After all other probes. */
OtherEnvironments probe_other_environments(const DistroFacts *facts, int timeout_seconds);
LocationFacts probe_location(const DistroFacts *facts);

/* What one program or library would load, in the terminal that these facts are of. */
LoadedCode probe_binary(const DistroFacts *facts, const char *path);

Surroundings surroundings_of(const DistroFacts *facts);

/* Resolves a library, and says of each file where it comes from. */
Library resolve_library(Surroundings *around, const char *name, OwnFolders own);
void describe_library_file(Surroundings *around, LibraryFile *file);

LoaderFacts probe_loader(Surroundings *around);
ToolkitFacts probe_toolkits(Surroundings *around);
void probe_toolkit_layout(Toolkit *toolkit, const Surroundings *around);
Origin probe_apt_source_with_old_key(void);
HostCompiler probe_compiler(const Surroundings *around, int timeout_seconds);
AddOns probe_cudnn(Surroundings *around);
AddOns probe_nccl(Surroundings *around);
Framework probe_framework(Surroundings *around, const GpuPackage *descriptor);
void probe_scanned_packages(Surroundings *around, PythonFacts *python);
void probe_xla_files(const Surroundings *around, const GpuPackage *descriptor,
                     Framework *framework);
RunTimeTools probe_run_time_tools(const Surroundings *around);
DockerFacts probe_docker(const Surroundings *around);

/* From its name if that tells, else by asking it. Returns "" if it does not tell. */
const char *compiler_version(const char *path, StrList variables, int timeout_seconds);

/* Returns the value of nvcc's option for the host compiler, or NULL. */
const char *host_compiler_option(const char *flags);
