/* The probes of Windows. They only look, and leave every judgement to shared/checks. */
#pragma once

#include "shared/conf/parse.h"
#include "shared/facts/facts.h"
#include "shared/probe/driver.h"

/* What decides whether a distro may be started: WSL, its distros and .wslconfig. Starts no process.
 */
void probe_wsl_side(HostFacts *host);

/* Windows itself, its adapters and its own CUDA. The environment is one of Windows, or NULL. */
void probe_system(HostFacts *host, const char *environment);

/* The part of that which does not bear on WSL: the build and the adapters. */
void probe_pc(HostFacts *host);

NativeFacts probe_native(const char *environment);

/* For --os windows, in a terminal with these variables. It leaves Python to probe_windows_itself.
 */
NativeFacts probe_native_in_full(StrList variables);

/* The folder that has the headers of that DLL, if it has any. */
const char *cudnn_root_of(const char *dll);

/* Windows itself in a distro's place, and the host's facts that go with that. `environment` is the
 * value of --env, or NULL. It starts no wsl.exe. */
DistroFacts probe_windows_itself(HostFacts *host, const char *environment, bool in_new_terminal,
                                 int timeout_seconds);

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
