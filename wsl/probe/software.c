#include "wsl/probe/software.h"

#include "shared/os/home.h"
#include "shared/probe/packages.h"
#include "shared/software/software.h"
#include "wsl/os/linux.h"
#include "wsl/probe/probes.h"

Surroundings surroundings_of(const DistroFacts *facts)
{
    const ShellFacts *shell = &facts->shell;
    return (Surroundings){.shell = shell,
                          .variables = shell->variables,
                          .search_path = linux_search_path(shell->variables),
                          .loader = loader_for(shell->variables, shell->folder),
                          .python = &facts->python,
                          .toolkits = &facts->toolkits,
                          .conda = conda_packages(str_or(facts->python.environment.root, "/"))};
}

void probe_in_environment(DistroFacts *facts, int timeout_seconds)
{
    Surroundings around = probe_environment_records(facts);
    facts->toolkits = probe_toolkits(&around);
    facts->toolkits.compiler = probe_compiler(&around, timeout_seconds);
    facts->toolkits.cudnn = probe_cudnn(&around);
    facts->toolkits.nccl = probe_nccl(&around);
    facts->loader = probe_loader(&around);
    facts->docker = probe_docker(&around);
    probe_environment_packages(&around, &facts->python);
}

void probe_software(DistroFacts *facts, const char *environment, int timeout_seconds)
{
    choose_environment(facts, environment ? linux_path_of_typed(environment) : NULL,
                       linux_search_path(facts->shell.variables));
    probe_in_environment(facts, timeout_seconds);
}
