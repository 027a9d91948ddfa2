#include "shared/software/software.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/probe/packages.h"
#include "shared/python/environment.h"
#include "shared/software/package_records.h"

static StrList items_of(const char *name, const char *value)
{
    return str_starts(name, "CUDA") ? STRLIST(value) : path_list_items(value);
}

/* A carriage return at the end of some other folder costs no GPU anything. */
static void find_carriage_returns(ShellFacts *shell)
{
    shell->carriage_returns.items = NULL;
    shell->carriage_returns.count = 0;
    StrList names = STRLIST("CUDA_HOME", "CUDA_PATH", "PATH", "LD_LIBRARY_PATH");
    FOR_EACH (const char *, name, names) {
        const char *value = variable_in(shell->variables, *name);
        StrList items = str_contains(value, "\r") ? items_of(*name, value) : (StrList){0};
        FOR_EACH (const char *, item, items)
            if (str_contains(*item, "\r") &&
                (str_starts(*name, "CUDA") || str_contains(str_lower(*item), "cuda")))
                *LIST_ADD(shell->carriage_returns) = (CarriageReturn){*name, *item, {0}};
    }
}

void shell_facts_take(ShellFacts *shell, StrList variables)
{
    shell->variables = variables;
    shell->path = variable_in(variables, "PATH");
    shell->cuda_home = variable_in(variables, "CUDA_HOME");
    shell->cuda_path = variable_in(variables, "CUDA_PATH");
    shell->ld_library_path = variable_in(variables, "LD_LIBRARY_PATH");
    shell->conda_prefix = variable_in(variables, "CONDA_PREFIX");
    shell->cuda_visible_devices = variable_in(variables, "CUDA_VISIBLE_DEVICES");
    shell->limits_devices = shell->cuda_visible_devices != NULL;
    find_carriage_returns(shell);
}

void choose_environment(DistroFacts *facts, const char *name, const char *search_path)
{
    PythonFacts *python = &facts->python;
    ShellFacts *shell = &facts->shell;
    Environments nearby = environments_nearby(shell->variables, shell->folder);
    Environment active = environment_active(shell->variables, search_path, shell->folder);
    python->environment = active;
    if (name)
        python->error = environment_named(name, nearby, &python->environment);
    python->is_active = str_eq(python->environment.root, active.root);
    python->searched = !python->error && (shell->known || name);
    if (python->searched && !python->is_active)
        shell_facts_take(shell, activation_apply(&python->environment, &active, shell->variables,
                                                 &python->activation_unclear));
    FOR_EACH (const Environment, other, nearby)
        if (!str_eq(other->root, python->environment.root))
            *LIST_ADD(python->others) = *other;
}

Surroundings probe_environment_records(DistroFacts *facts)
{
    PythonFacts *python = &facts->python;
    if (python->environment.root) {
        python->python = environment_python(&python->environment);
        python->python_is_missing = !python->python && python->environment.kind != ENV_CONDA;
        python->sites = environment_sites(&python->environment, facts->shell.variables);
    }
    Surroundings around = surroundings_of(facts);
    around.loader.binaries = binaries_open(python->environment.root);
    FOR_EACH (const char *, site, python->sites)
        site_read(*site, around.conda, &python->packages, &python->leftovers);
    return around;
}

void probe_environment_packages(Surroundings *around, PythonFacts *python)
{
    if (!python->environment.root)
        return;
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        Framework framework = probe_framework(around, descriptor);
        *LIST_ADD(python->frameworks) = framework;
    }
    probe_scanned_packages(around, python);
    python->records =
        probe_package_records(around->distributions, &python->environment, around->variables);
    python->tools = probe_run_time_tools(around);
}
