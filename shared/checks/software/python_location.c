/* Environments and models on a Windows drive, which WSL2 reaches through a file server. */
#include "shared/checks/checks.h"

#include "shared/base/version.h"
#include "shared/checks/software/toolkit_need.h"
#include "shared/os/files.h"

/* A project's .venv takes the project's name. */
static const char *place_in_home(const char *root)
{
    bool is_nameless = strlist_has(STRLIST(".venv", "venv", "env"), path_name(root));
    return str_format("~/venvs/%s", path_name(is_nameless ? path_parent(root) : root));
}

static void advise_new_environment(Finding *finding, const PythonFacts *python)
{
    const char *place = place_in_home(python->environment.root);
    if (python->environment.kind == ENV_UV)
        advise(finding, TR("For a project of uv's, set UV_PROJECT_ENVIRONMENT=%s."), place);
    Action install = {.kind = ACTION_INSTALL, .install = {.environment = place}};
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        const Framework *framework = python_framework(python, descriptor);
        if (framework->installed == SEEN_YES && version_length(framework->version) > 1)
            strlist_add(
                &install.install.wishes,
                str_format("%s=%s", descriptor->name, version_major_minor(framework->version)));
    }
    if (install.install.wishes.count > 0)
        advise_action(finding, install);
}

/* Returns whether it has the summary. */
static bool judge_root(const Subject *subject, Finding *finding, const char *root)
{
    if (!strlist_has(subject->distro->location.environments, root) ||
        !warn(finding, TR("%s is on a Windows drive, from which imports and installs are slow."),
              root))
        return false;
    advise(finding, "%s",
           TR("Make the environment anew on the distro's own disk. The project can stay where it "
              "is."));
    return true;
}

static void judge_environment(const Subject *subject, Finding *finding, const PythonFacts *python)
{
    if (gpu_package_names(python).count > 0 &&
        judge_root(subject, finding, python->environment.root))
        advise_new_environment(finding, python);
}

static void judge_cache(Finding *finding, const ModelCache *cache)
{
    if (!warn(finding, TR("The models of %s are in %s, on a Windows drive, and so slow to load."),
              cache->owner, cache->folder))
        return;
    if (str_empty(cache->variable))
        advise(finding, TR("Move them to the distro's own disk, in place of the link at %s."),
               cache->usual_folder);
    else
        advise(finding, TR("Move them to the distro's own disk, and point %s there."),
               cache->variable);
    advise(finding, "%s", TR("Keep a copy of any that cannot be downloaded again."));
}

void check_python_location(const Subject *subject, Finding *finding)
{
    const DistroFacts *distro = subject->distro;
    if (!distro->location.searched)
        return;
    pass(finding, "%s", TR("No GPU environment and no model cache is on a Windows drive."));
    judge_environment(subject, finding, &distro->python);
    FOR_EACH (const OtherEnvironment, other, distro->environments.probed)
        judge_environment(subject, finding, &other->python);
    FOR_EACH (const char *, root, distro->environments.left_out)
        judge_root(subject, finding, *root);
    FOR_EACH (const ModelCache, cache, distro->location.caches)
        judge_cache(finding, cache);
}
