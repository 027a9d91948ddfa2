/* The probes of Windows. They only look, and leave every judgement to shared/checks. */
#pragma once

#include "shared/conf/parse.h"
#include "shared/facts/host.h"
#include "shared/probe/driver.h"

/* What decides whether a distro may be started: WSL, its distros and .wslconfig. Starts no process.
 */
void probe_wsl_side(HostFacts *host);

/* Windows itself, its adapters and its own CUDA. The environment is one of Windows, or NULL. */
void probe_system(HostFacts *host, const char *environment);

NativeFacts probe_native(const char *environment);

/* Whether the folder is a Python environment for Windows, and so none of a distro's. */
bool is_windows_environment(const char *folder);

DriverProbe nvml_probe_start(int timeout_seconds);

/* Returns 0 if it is not known. */
long long probe_windows_build(void);

WslInstall probe_wsl_install(void);
Seen probe_distros(Registrations *distros);

/* The disks that no distro uses. The first looks for them only if a distro lacks its own. */
StrList probe_stray_disks(Registrations distros);
StrList search_stray_disks(Registrations distros);

void probe_adapters(HostFacts *host);

void probe_wslconfig(HostFacts *host);
Machine probe_machine(const Conf *conf, Registrations distros);
