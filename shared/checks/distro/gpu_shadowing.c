#include "shared/checks/checks.h"

#include "shared/base/version.h"
#include "shared/checks/software/software.h"
#include "shared/data/milestones.h"

static bool is_from_wsl(const char *target)
{
    return str_starts(target, "/usr/lib/wsl/");
}

/* Returns what opens the driver by its unversioned name, or NULL. */
static const char *user_of_bare_libcuda(const Subject *subject)
{
    const PythonFacts *python = &subject->distro->python;
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        const LibraryFile *cudnn =
            library_winner(library_find(python_framework(python, descriptor)->libraries,
                                        "libcudnn.so." CUDNN_MAJOR_WITH_BARE_LIBCUDA));
        if (cudnn && version_compare(cudnn->version, FIRST_CUDNN_WITHOUT_BARE_LIBCUDA) < 0)
            return str_format(TR("cuDNN 8 in %s"), framework_text(subject, descriptor));
    }
    FOR_EACH (const PackageNeed, need, python->needs)
        if (str_eq(need->library.name, "libcuda.so"))
            return need->package;
    return NULL;
}

static Action driver_removal(const LoaderFacts *loader)
{
    return (Action){.kind = ACTION_REMOVE_DRIVER, .driver_packages = loader->driver_packages};
}

static void advise_removal(const LoaderFacts *loader, Finding *finding)
{
    advise(finding, "%s",
           TR("WSL uses the Windows driver, so remove just these packages; the first command only "
              "shows what would go. Never purge *nvidia*."));
    if (loader->needing_driver.count > 0)
        advise(finding, TR("%s goes with them; NVIDIA's cuda-toolkit packages need no driver."),
               str_join(loader->needing_driver, ", "));
    advise_action(finding, driver_removal(loader));
}

static bool is_wrong(const LibraryFile *file, bool in_wsl)
{
    return file->is_stub || file->is_damaged || (in_wsl && !is_from_wsl(file->target));
}

static bool is_of_driver_package(const LoaderFacts *loader, const LibraryFile *file, bool in_wsl)
{
    return in_wsl && strlist_has(loader->driver_packages, file->package) && !file->is_stub;
}

static void judge_winner(const Subject *subject, Finding *finding, const char *name, Status status)
{
    const LoaderFacts *loader = &subject->distro->loader;
    const Library *library = library_find(loader->libraries, name);
    const LibraryFile *winner = library_winner(library);
    bool in_wsl = subject->distro->platform != PLATFORM_LINUX;
    if (!winner || !is_wrong(winner, in_wsl))
        return;
    const char *problem = TR("Programs load %s in place of WSL's %s.");
    if (winner->is_stub)
        problem = TR("Programs load the stub %s in place of the driver's %s.");
    else if (winner->is_damaged)
        problem =
            TR("Programs stop at %s, which is no library, before they reach the driver's %s.");
    /* With the winner gone, the next in line would take its place. */
    FOR_EACH (const LibraryFile, file, library->files) {
        if (!is_wrong(file, in_wsl) || is_of_driver_package(loader, file, in_wsl))
            break;
        offer_to_unshadow(finding, file);
    }
    if (!flag(finding, status, str_format(problem, library_file_text(winner), name)))
        return;
    if (is_of_driver_package(loader, winner, in_wsl)) {
        advise_removal(loader, finding);
        return;
    }
    advise_to_unshadow(finding, winner);
    if (winner->is_stub)
        advise(finding, "%s", TR("Keep the stubs themselves, which builds link against."));
}

static void judge_reach(const Subject *subject, Finding *finding)
{
    const LoaderFacts *loader = &subject->distro->loader;
    const char *user = user_of_bare_libcuda(subject);
    if (loader->cache_read != SEEN_YES)
        return;
    if (!library_winner(library_find(loader->libraries, "libcuda.so.1"))) {
        if (fail(finding, "%s",
                 TR("Programs do not find libcuda.so.1: the loader's cache lacks " WSL_LIB "."))) {
            advise(finding, "%s",
                   TR("Add it. WSL does that at each start, unless /etc/wsl.conf has "
                      "ldconfig=false."));
            advise_command(finding, IN_DISTRO,
                           "echo " WSL_LIB
                           " | sudo tee /etc/ld.so.conf.d/ld.wsl.conf && sudo ldconfig");
            offer(finding, action_set_for_user("LD_LIBRARY_PATH", WSL_LIB));
        }
    } else if (user && !library_winner(library_find(loader->libraries, "libcuda.so")) &&
               warn(finding, TR("%s opens libcuda.so, and the loader knows only libcuda.so.1."),
                    user)) {
        advise(finding, "%s",
               TR("Put " WSL_LIB " on the library path, then open a new terminal. cuDNN itself is "
                  "fine, whatever the error says."));
        propose(finding, action_set_for_user("LD_LIBRARY_PATH", WSL_LIB));
    }
}

static void judge_leftovers(const LoaderFacts *loader, Finding *finding)
{
    if (loader->driver_packages.count > 0)
        offer(finding, driver_removal(loader));
    bool has_other_smi = !str_empty(loader->smi) && !is_from_wsl(loader->smi);
    if (loader->driver_packages.count > 0 &&
        warn(finding, TR("A Linux driver is installed, which can shadow WSL's: %s."),
             str_join(loader->driver_packages, ", ")))
        advise_removal(loader, finding);
    /* A script of the user's that starts WSL's nvidia-smi is no fault. */
    if (has_other_smi && str_empty(loader->smi_package))
        note(finding, TR("The nvidia-smi on PATH is %s, not WSL's."), loader->smi);
    else if (has_other_smi &&
             warn(finding, TR("The nvidia-smi on PATH is %s (package %s), not WSL's."), loader->smi,
                  loader->smi_package))
        advise(finding, TR("Remove the package %s."), loader->smi_package);
}

void check_gpu_shadowing(const Subject *subject, Finding *finding)
{
    const DistroFacts *distro = subject->distro;
    const LoaderFacts *loader = &distro->loader;
    bool in_wsl = distro->platform != PLATFORM_LINUX;
    if (loader->cache_read == SEEN_UNKNOWN)
        return;
    if (distro->platform == PLATFORM_WSL1 ||
        (gpu_blocker(subject) && (!in_wsl || distro->gpu.libcuda != SEEN_YES))) {
        skip_because_of(finding, str_or(gpu_blocker(subject), "distro.wsl2"));
        return;
    }
    judge_winner(subject, finding, "libcuda.so.1", STATUS_FAIL);
    judge_winner(subject, finding, "libnvidia-ml.so.1", STATUS_FAIL);
    if (in_wsl && distro->gpu.libcuda == SEEN_YES && distro->shell.known)
        judge_reach(subject, finding);
    if (in_wsl)
        judge_leftovers(loader, finding);
    judge_winner(subject, finding, "libcuda.so",
                 user_of_bare_libcuda(subject) ? STATUS_FAIL : STATUS_WARN);

    const Library *driver = library_find(loader->libraries, "libcuda.so.1");
    if (!is_problem(finding->status) && (!distro->shell.known || !str_empty(distro->shell.error)))
        skip(finding, TR("Your terminal's settings are not known. %s"), distro->shell.error);
    else if (!is_problem(finding->status) && library_winner(driver))
        pass(finding, TR("Programs load the driver from %s."), library_winner(driver)->path);
    else if (!is_problem(finding->status))
        skip(finding, "%s", TR("Where programs find libcuda.so.1 could not be worked out."));
    FOR_EACH (const Library, library, loader->libraries)
        if ((str_starts(library->name, "libcuda.") || str_starts(library->name, "libnvidia-ml")) &&
            (library->files.count > 1 || !is_problem(finding->status)))
            note_resolution(finding, library);
}
