#include "wsl/probe/probes.h"

#include "shared/os/files.h"
#include "wsl/probe/blame.h"
#include "wsl/probe/software.h"

DistroFacts probe_distro(ShellSource source, const char *environment, int timeout_seconds)
{
    DistroFacts facts = {.taken_at = time_stamp(), .platform = probe_platform()};
    long long start = os_monotonic_ms();
    GpuProbe gpu = gpu_probe_start(facts.platform, timeout_seconds);
    ShellProbe shell = shell_probe_start(source, timeout_seconds);

    probe_system(&facts);
    facts.memory = probe_memory(facts.uptime_seconds);
    facts.swap = probe_swap(&facts);
    facts.shell = shell_probe_finish(&shell);
    probe_software(&facts, environment, timeout_seconds);
    facts.gpu = gpu_probe_finish(&gpu, &facts.shell);
    /* Windows waits only a little longer than the probes may take. */
    int seconds_left = timeout_seconds - (int)((os_monotonic_ms() - start) / 1000);
    blame_lines(&facts, source, source == SHELL_AT_LOGIN ? seconds_left + 1 : timeout_seconds);
    return facts;
}

void probe_beyond_environment(DistroFacts *facts, ShellSource source, bool has_named_one,
                              int timeout_seconds)
{
    enum { SECONDS_FOR_A_SHELL = 2 };
    if (!has_named_one)
        facts->environments = probe_other_environments(facts, timeout_seconds);
    facts->location = probe_location(facts);
    blame_lines_of_other_environments(facts, source, SECONDS_FOR_A_SHELL);
}
