#include "wsl/probe/software.h"

#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "shared/probe/packages.h"
#include "shared/python/environment.h"
#include "wsl/os/linux.h"
#include "wsl/probe/package_records.h"
#include "wsl/probe/probes.h"

static void choose_environment(DistroFacts *facts, const char *name, const char *search_path)
{
    PythonFacts *python = &facts->python;
    ShellFacts *shell = &facts->shell;
    Environments nearby = environments_nearby(shell->variables, shell->folder);
    Environment active = environment_active(shell->variables, search_path, shell->folder);
    python->environment = active;
    if (name)
        python->error = environment_named(linux_path_of_typed(name), nearby, &python->environment);
    python->is_active = str_eq(python->environment.root, active.root);
    python->searched = !python->error && (shell->known || name);
    if (python->searched && !python->is_active)
        shell_facts_take(shell, activation_apply(&python->environment, &active, shell->variables,
                                                 &python->activation_unclear));
    FOR_EACH (const Environment, other, nearby)
        if (!str_eq(other->root, python->environment.root))
            *LIST_ADD(python->others) = *other;
}

static void read_packages(Surroundings *around, PythonFacts *python)
{
    python->python = environment_python(&python->environment);
    python->python_is_missing = !python->python && python->environment.kind != ENV_CONDA;
    python->sites = environment_sites(&python->environment, around->shell->variables);
    FOR_EACH (const char *, site, python->sites)
        site_read(*site, around->conda, &python->packages, &python->leftovers);
}

Surroundings surroundings_of(const DistroFacts *facts)
{
    const ShellFacts *shell = &facts->shell;
    return (Surroundings){.shell = shell,
                          .search_path = linux_search_path(shell->variables),
                          .loader = loader_for(shell->variables, shell->folder),
                          .python = &facts->python,
                          .toolkits = &facts->toolkits,
                          .conda = conda_packages(str_or(facts->python.environment.root, "/"))};
}

void probe_in_environment(DistroFacts *facts, int timeout_seconds)
{
    PythonFacts *python = &facts->python;
    Surroundings around = surroundings_of(facts);
    around.loader.binaries = binaries_open(python->environment.root);
    if (python->environment.root)
        read_packages(&around, python);

    facts->toolkits = probe_toolkits(&around);
    facts->toolkits.compiler = probe_compiler(&around, timeout_seconds);
    facts->toolkits.cudnn = probe_cudnn(&around);
    facts->toolkits.nccl = probe_nccl(&around);
    facts->loader = probe_loader(&around);
    facts->docker = probe_docker(&around);
    if (!python->environment.root)
        return;
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        Framework framework = probe_framework(&around, descriptor);
        *LIST_ADD(python->frameworks) = framework;
    }
    probe_scanned_packages(&around, python);
    python->records =
        probe_package_records(around.distributions, &python->environment, facts->shell.variables);
    python->tools = probe_run_time_tools(&around);
}

void probe_software(DistroFacts *facts, const char *environment, int timeout_seconds)
{
    choose_environment(facts, environment, linux_search_path(facts->shell.variables));
    probe_in_environment(facts, timeout_seconds);
}
