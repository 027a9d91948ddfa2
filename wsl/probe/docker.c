#include "wsl/probe/software.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "wsl/os/linux.h"
#include "wsl/probe/dpkg.h"

#define WSL_DRIVERS "/usr/lib/wsl/drivers/"

static ContainerEngine find_engine(const char *search_path)
{
    const char *docker = os_find_program("docker", search_path);
    if (str_starts(docker, "/snap/"))
        return ENGINE_SNAP;
    if (str_contains(os_real_path(docker), "/docker-desktop/"))
        return ENGINE_DESKTOP;
    if (docker && os_find_program("dockerd", search_path))
        return ENGINE_DOCKER;
    if (os_find_program("podman", search_path))
        return ENGINE_PODMAN;
    /* Docker Desktop puts a script on Windows' PATH, also for distros that it does not serve. */
    return docker && !str_contains(docker, "/resources/bin/") ? ENGINE_CLIENT_ONLY : ENGINE_NONE;
}

static Origin find_no_cgroups(void)
{
    static const char file[] = "/etc/nvidia-container-runtime/config.toml";
    StrList lines = str_lines(file_text(file));
    for (size_t i = 0; i < lines.count; i++)
        if (str_eq(str_join(str_split(str_until(lines.items[i], "#"), " \t"), ""),
                   "no-cgroups=true"))
            return (Origin){.file = file, .line = (long long)i + 1};
    return (Origin){0};
}

static void read_cdi(DockerFacts *docker)
{
    docker->cdi_file = first_existing(
        "/", STRLIST("etc/cdi/nvidia.yaml", "etc/cdi/nvidia.json", "var/run/cdi/nvidia.yaml"));
    const char *text = docker->cdi_file ? file_text(docker->cdi_file) : NULL;
    while (!docker->cdi_lacks && (text = str_behind(text, WSL_DRIVERS))) {
        const char *folder = str_format(WSL_DRIVERS "%s", str_until(text, "/:\"' \r\n"));
        if (!folder_exists(folder))
            docker->cdi_lacks = folder;
    }
}

DockerFacts probe_docker(const Surroundings *around)
{
    StrList variables = around->shell->variables;
    const char *path = str_format("%s:" SYSTEM_PATH ":/snap/bin", around->search_path);
    DockerFacts docker = {.engine = find_engine(path)};
    if (docker.engine != ENGINE_DOCKER && docker.engine != ENGINE_PODMAN)
        return docker;
    docker.is_rootless = docker.engine == ENGINE_PODMAN ||
                         str_contains(variable_in(variables, "DOCKER_HOST"), "/run/user/") ||
                         file_exists(path_join(str_or(variable_in(variables, "HOME"), "/"),
                                               ".config/systemd/user/docker.service"));
    const Package *package = package_find(dpkg_packages(), "nvidia-container-toolkit");
    docker.toolkit_version = package ? str_until(package->version, "-~") : NULL;
    docker.has_toolkit = package || os_find_program("nvidia-container-runtime-hook", path) ||
                         os_find_program("nvidia-ctk", path);
    docker.no_cgroups = find_no_cgroups();
    read_cdi(&docker);
    return docker;
}
