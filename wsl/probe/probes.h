/* The probes of a distro. They only look, and leave every judgement to shared/checks. */
#pragma once

#include "shared/facts/distro.h"
#include "shared/os/task.h"
#include "shared/probe/driver.h"
#include "wsl/os/linux.h"
#include "wsl/probe/terminal.h"

typedef enum {
    SHELL_OF_CALLER,     /* This process was started from the user's terminal. */
    SHELL_AT_LOGIN,      /* It was not, so the login shell is asked. */
    SHELL_AFRESH,        /* The login shell is asked, without what this terminal has set. */
    SHELL_NOT_AVAILABLE, /* It was not, and no shell may be started. */
} ShellSource;

/* Runs all of them, the slow ones side by side. `environment` is the value of --env, or NULL. */
DistroFacts probe_distro(ShellSource source, const char *environment, int timeout_seconds);

/* After that and the inventory: the environments that are not active, unless --env has named one,
 * and what lies on a Windows drive. */
void probe_beyond_environment(DistroFacts *facts, ShellSource source, bool has_named_one,
                              int timeout_seconds);

Platform probe_platform(void);
void probe_system(DistroFacts *facts);

MemoryFacts probe_memory(long long uptime_seconds);

/* Adds the record of /dev/kmsg to the facts if it tells of an out-of-memory kill. */
void read_oom_record(const char *record, long long uptime_seconds, MemoryFacts *memory);

/* In a VM that has just started, waits a moment for WSL's swap. */
SwapFacts probe_swap(const DistroFacts *facts);
SwapAreas swap_areas_parse(const char *table);

typedef struct {
    ShellSource source;
    TerminalQuestion question;
} ShellProbe;

ShellProbe shell_probe_start(ShellSource source, int timeout_seconds);
ShellFacts shell_probe_finish(ShellProbe *probe);

typedef struct {
    bool in_wsl;
    DriverProbe cuda, nvml, smi, smi_table;
} GpuProbe;

GpuProbe gpu_probe_start(Platform platform, int timeout_seconds);
GpuFacts gpu_probe_finish(GpuProbe *probe, const ShellFacts *shell);
