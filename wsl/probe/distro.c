#include "probe/probes.h"

#include "os/files.h"

DistroFacts probe_distro(ShellSource source, int timeout_seconds)
{
    DistroFacts facts = {.taken_at = time_stamp(), .platform = probe_platform()};
    GpuProbe gpu = gpu_probe_start(facts.platform, timeout_seconds);
    ShellProbe shell = shell_probe_start(source, timeout_seconds);

    probe_system(&facts);
    facts.memory = probe_memory(facts.uptime_seconds);
    facts.swap = probe_swap(&facts);
    facts.shell = shell_probe_finish(&shell);
    facts.toolkits = probe_toolkits(&facts.shell);
    facts.gpu = gpu_probe_finish(&gpu, &facts.shell);
    return facts;
}
