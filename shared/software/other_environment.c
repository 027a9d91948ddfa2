#include "shared/software/other_environment.h"

#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/python/environment.h"
#include "shared/software/software.h"

static bool may_be_project(const char *folder)
{
    const char *below_home = path_relative(user_home(), folder);
    bool is_home = below_home && !*below_home;
    return folder && path_is_absolute(folder) && *path_parent(folder) && !is_home;
}

StrList roots_of_project(const char *folder)
{
    StrList roots = {0};
    for (; roots.count == 0 && may_be_project(folder); folder = path_parent(folder)) {
        const char *venv = first_existing(folder, STRLIST(".venv/pyvenv.cfg", "venv/pyvenv.cfg"));
        if (venv)
            strlist_add(&roots, path_parent(venv));
        const char *of_pixi = path_join(folder, ".pixi/envs");
        StrList names = os_subfolder_names(of_pixi);
        FOR_EACH (const char *, name, names)
            strlist_add(&roots, path_join(of_pixi, *name));
    }
    return roots;
}

OtherEnvironment probe_other_environment(const DistroFacts *facts, const Environment *environment,
                                         bool is_of_folder, int timeout_seconds)
{
    DistroFacts *own = mem_copy(facts, sizeof *facts);
    own->python = (PythonFacts){.searched = true, .environment = *environment};
    if (!is_of_folder)
        own->shell.folder = NULL;
    shell_facts_take(&own->shell,
                     activation_apply(environment, &facts->python.environment,
                                      facts->shell.variables, &own->python.activation_unclear));
    probe_in_environment(own, timeout_seconds);
    return (OtherEnvironment){is_of_folder, own->shell, own->toolkits, own->python};
}

bool has_gpu_package(const PythonFacts *python)
{
    FOR_EACH (const Framework, framework, python->frameworks)
        if (framework->installed == SEEN_YES)
            return true;
    return python->scanned.count > 0;
}
