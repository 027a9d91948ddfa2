/* Probes the environments that are not active, each as a terminal would see it that activates it.
 */
#include "wsl/probe/software.h"

#include "shared/os/files.h"
#include "wsl/os/home.h"
#include "wsl/os/linux.h"
#include "wsl/os/mounts.h"
#include "wsl/probe/probes.h"
#include "wsl/python/environment.h"

/* What was read of an environment's binaries is kept, so each status gets further. */
enum { MOST_PROBED = 12, BUDGET_MS = 1500 };

/* Those of the nearest folder upwards that has any. The home is no project. */
static StrList roots_of_project(const char *folder)
{
    StrList roots = {0};
    for (; roots.count == 0 && str_starts(folder, "/") && folder[1] && !str_eq(folder, user_home());
         folder = path_parent(folder)) {
        const char *venv = first_existing(folder, STRLIST(".venv/pyvenv.cfg", "venv/pyvenv.cfg"));
        if (venv)
            strlist_add(&roots, path_parent(venv));
        const char *of_pixi = path_join(folder, ".pixi/envs");
        StrList names = subfolder_names(of_pixi);
        FOR_EACH (const char *, name, names)
            strlist_add(&roots, path_join(of_pixi, *name));
    }
    return roots;
}

static StrList roots_on_record(const DistroFacts *facts)
{
    StrList roots = {0};
    FOR_EACH (const InventoryEnvironment, environment, facts->inventory.environments)
        if (environment->has_gpu_package)
            strlist_add(&roots, linux_path_of_typed(environment->folder));
    /* There is no inventory unless Windows is asked. */
    FOR_EACH (const Environment, other, facts->python.others)
        if (other->frameworks.count > 0)
            strlist_add(&roots, other->root);
    return roots;
}

static bool has_gpu_package(const PythonFacts *python)
{
    FOR_EACH (const Framework, framework, python->frameworks)
        if (framework->installed == SEEN_YES)
            return true;
    return python->scanned.count > 0;
}

static OtherEnvironment probe_other(const DistroFacts *facts, const Environment *environment,
                                    int timeout_seconds)
{
    DistroFacts *own = mem_copy(facts, sizeof *facts);
    own->python = (PythonFacts){.searched = true, .environment = *environment};
    shell_facts_take(&own->shell,
                     activation_apply(environment, &facts->python.environment,
                                      facts->shell.variables, &own->python.activation_unclear));
    probe_in_environment(own, timeout_seconds);
    return (OtherEnvironment){
        .shell = own->shell, .toolkits = own->toolkits, .python = own->python};
}

OtherEnvironments probe_other_environments(const DistroFacts *facts, int timeout_seconds)
{
    /* A driver that hangs has used up the time for which Windows waits. */
    OtherEnvironments others = {.searched =
                                    facts->python.searched && facts->gpu.cuda.outcome != RUN_HUNG};
    if (!others.searched)
        return others;
    long long deadline = os_monotonic_ms() + BUDGET_MS;
    StrList roots = roots_of_project(facts->shell.folder);
    size_t count_of_folder = roots.count;
    strlist_extend(&roots, roots_on_record(facts));
    StrList seen = STRLIST(str_or(facts->python.environment.root, ""));
    for (size_t i = 0; i < roots.count; i++) {
        Environment environment = environment_at(roots.items[i]);
        if (!environment.root || strlist_has(seen, environment.root))
            continue;
        strlist_add(&seen, environment.root);
        bool is_of_folder = i < count_of_folder;
        bool is_slow = !is_of_folder && facts->platform == PLATFORM_WSL2 &&
                       mounts_on_drive(mounts_now(), environment.root);
        if (is_slow || others.probed.count == MOST_PROBED || os_monotonic_ms() > deadline) {
            strlist_add(&others.left_out, environment.root);
            continue;
        }
        OtherEnvironment other = probe_other(facts, &environment, timeout_seconds);
        other.is_of_folder = is_of_folder;
        if (has_gpu_package(&other.python))
            *LIST_ADD(others.probed) = other;
    }
    return others;
}
