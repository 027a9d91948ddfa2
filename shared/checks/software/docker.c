#include "shared/checks/checks.h"

#include "shared/base/version.h"
#include "shared/checks/software/software.h"
#include "shared/data/milestones.h"

#define CONTAINER_TOOLKIT "nvidia-container-toolkit"

static void judge_version(const Subject *subject, Finding *finding, const char *name,
                          const char *version, const char *needed)
{
    const char *driver = subject_constraints(subject).driver;
    bool in_wsl = subject->distro->platform != PLATFORM_LINUX;
    if (!version_is_valid(version)) {
        skip(finding, TR("%s is there, but its version could not be read."), name);
        rate(finding, TR("containers"), STATUS_SKIP);
    } else if (!in_wsl || version_compare(version, needed) >= 0) {
        pass(finding, TR("%s %s is new enough for this driver."), name, version);
    } else if (str_empty(driver)) {
        skip(finding,
             TR("%s %s suits drivers before " FIRST_DRIVER_WITH_DXGDMAL
                " only, and the driver is not known."),
             name, version);
    } else if (version_compare(driver, FIRST_DRIVER_WITH_DXGDMAL) < 0) {
        pass(finding, TR("%s %s suits driver %s."), name, version, driver);
    } else if (fail(finding, TR("With %s %s and driver %s, CUDA fails in containers (error 500)."),
                    name, version, driver)) {
        advise(finding, TR("Update it to %s or later. The driver can stay."), needed);
        if (str_eq(name, CONTAINER_TOOLKIT))
            propose_apt_install(finding, name);
    }
}

static Action runtime_registration(void)
{
    Action action = {.kind = ACTION_RUN_AS_ROOT, .root_commands = {0}};
    *LIST_ADD(action.root_commands) =
        (RootCommand){STRLIST("nvidia-ctk", "runtime", "configure", "--runtime=docker"),
                      .lasting = TR("the runtime that it adds to /etc/docker/daemon.json.")};
    *LIST_ADD(action.root_commands) =
        (RootCommand){STRLIST("service", "docker", "restart"),
                      .lasting = TR("the stop of your running containers.")};
    return action;
}

static Action cdi_generation(const char *file)
{
    Action action = {.kind = ACTION_RUN_AS_ROOT, .root_commands = {0}};
    *LIST_ADD(action.root_commands) =
        (RootCommand){STRLIST("nvidia-ctk", "cdi", "generate", str_format("--output=%s", file)),
                      .rewrites = file};
    return action;
}

static void judge_own_engine(const Subject *subject, Finding *finding)
{
    const DockerFacts *docker = &subject->distro->docker;
    if (!docker->has_toolkit && docker->engine == ENGINE_PODMAN && str_empty(docker->cdi_file)) {
        skip(finding, "%s", TR("Podman is installed, and not set up for the GPU."));
        return;
    }
    if (!docker->has_toolkit && docker->engine == ENGINE_DOCKER) {
        warn(finding, "%s",
             TR("Docker Engine lacks the NVIDIA Container Toolkit, so --gpus fails."));
        rate(finding, TR("containers"), STATUS_FAIL);
        advise(finding, "%s",
               TR("Install nvidia-container-toolkit from NVIDIA's repository, which brings no "
                  "driver. The restart stops your containers."));
        propose_apt_install(finding, CONTAINER_TOOLKIT);
        propose(finding, runtime_registration());
        return;
    }
    judge_version(subject, finding, CONTAINER_TOOLKIT, docker->toolkit_version,
                  FIRST_CONTAINER_TOOLKIT_WITH_DXGDMAL);
    if (origin_text(&docker->no_cgroups) && !docker->is_rootless &&
        fail(finding,
             TR("no-cgroups = true in %s blocks the GPU in containers, since this engine runs as "
                "root."),
             origin_text(&docker->no_cgroups))) {
        advise(finding, "%s", TR("Set it to false. Only rootless Docker needs it."));
        propose(finding, (Action){.kind = ACTION_REPLACE_LINE,
                                  .replacement = {.origin = docker->no_cgroups,
                                                  .line = "no-cgroups = false"}});
    }
    if (!str_empty(docker->cdi_lacks) &&
        warn(finding, TR("%s was made for an earlier driver: %s is gone."), docker->cdi_file,
             docker->cdi_lacks)) {
        advise(finding, "%s", TR("Make it anew."));
        propose(finding, cdi_generation(docker->cdi_file));
    }
}

void check_docker_gpu(const Subject *subject, Finding *finding)
{
    switch (subject->distro->docker.engine) {
    case ENGINE_UNKNOWN:
        break;
    case ENGINE_NONE:
        skip(finding, "%s", TR("Docker is not installed."));
        break;
    case ENGINE_CLIENT_ONLY:
        skip(finding, "%s", TR("Only Docker's client is here; the engine runs somewhere else."));
        break;
    case ENGINE_SNAP:
        warn(finding, "%s", TR("This Docker comes from snap, with which --gpus is known to fail."));
        advise(finding, "%s",
               TR("Use Docker Engine with the NVIDIA Container Toolkit, or Docker Desktop. Save "
                  "your images and volumes first: removing the snap deletes them."));
        break;
    case ENGINE_DESKTOP:
        judge_version(subject, finding, "Docker Desktop",
                      subject->host_is_live ? subject->host->docker_desktop_version : NULL,
                      FIRST_DOCKER_DESKTOP_WITH_DXGDMAL);
        note(finding, "%s", TR("Docker Desktop brings its own container toolkit."));
        break;
    default:
        judge_own_engine(subject, finding);
    }
    if (finding->status == STATUS_FAIL)
        rate(finding, TR("containers"), STATUS_FAIL);
}
