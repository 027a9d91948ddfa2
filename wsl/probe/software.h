/* The probes of what is installed: libraries, toolkits, frameworks and Docker. They read files, and
 * start no program but a compiler whose name does not tell its version. */
#pragma once

#include "shared/software/software.h"

/* `environment` is the value of --env, or NULL. The shell's facts become those of a terminal in
 * which that environment is active. */
void probe_software(DistroFacts *facts, const char *environment, int timeout_seconds);

/* After all other probes. */
OtherEnvironments probe_other_environments(const DistroFacts *facts, int timeout_seconds);
LocationFacts probe_location(const DistroFacts *facts);

/* Resolves a library, and says of each file where it comes from. */
Library resolve_library(Surroundings *around, const char *name, OwnFolders own);

LoaderFacts probe_loader(Surroundings *around);
ToolkitFacts probe_toolkits(Surroundings *around);
void probe_toolkit_layout(Toolkit *toolkit, const Surroundings *around);
Origin probe_apt_source_with_old_key(void);
HostCompiler probe_compiler(const Surroundings *around, int timeout_seconds);
AddOns probe_cudnn(Surroundings *around);
AddOns probe_nccl(Surroundings *around);
DockerFacts probe_docker(const Surroundings *around);

/* From its name if that tells, else by asking it. Returns "" if it does not tell. */
const char *compiler_version(const char *path, StrList variables, int timeout_seconds);

/* Returns the value of nvcc's option for the host compiler, or NULL. */
const char *host_compiler_option(const char *flags);
