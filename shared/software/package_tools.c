#include "shared/software/package_tools.h"

#include "shared/os/files.h"
#include "shared/python/environment.h"
#include "shared/tools/tools.h"

void probe_package_tools(DistroFacts *distro, const Settings *settings)
{
    PythonFacts *python = &distro->python;
    python->sources = settings_sources(settings);
    if (python->environment.kind != ENV_UV)
        return;
    python->has_pip =
        seen_if(folder_exists(path_join(environment_site(&python->environment), "pip")));
    if (python->has_pip == SEEN_NO)
        python->uv = str_or(os_find_program("uv", distro->shell.path), find_tool("uv"));
}
