#include "checks/checks.h"

#include "base/quote.h"
#include "base/version.h"
#include "compat/driver.h"

#define WSL_REPOSITORY "https://developer.download.nvidia.com/compute/cuda/repos/wsl-ubuntu/x86_64"
#define KEYRING "cuda-keyring_1.1-1_all.deb"

static const Toolkit *toolkit_at(const ToolkitFacts *toolkits, const char *root)
{
    FOR_EACH (const Toolkit, toolkit, toolkits->found)
        if (str_eq(toolkit->root, root))
            return toolkit;
    return NULL;
}

static const ToolkitPointer *pointer_of(const ToolkitFacts *toolkits, const char *variable)
{
    FOR_EACH (const ToolkitPointer, pointer, toolkits->pointers)
        if (str_eq(pointer->variable, variable))
            return pointer;
    return NULL;
}

/* The one that a build would pick up: by PATH, by variable, the default, else the newest. */
static const Toolkit *toolkit_in_use(const ToolkitFacts *toolkits)
{
    static const char *const variables[] = {"PATH", "CUDA_HOME", "CUDA_PATH"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const ToolkitPointer *pointer = pointer_of(toolkits, variables[i]);
        const Toolkit *toolkit = pointer ? toolkit_at(toolkits, pointer->root) : NULL;
        if (toolkit && toolkit->has_nvcc)
            return toolkit;
    }
    const Toolkit *best = NULL;
    FOR_EACH (const Toolkit, toolkit, toolkits->found)
        if (toolkit->has_nvcc &&
            (!best || toolkit->is_default ||
             (!best->is_default && version_compare(toolkit->version, best->version) > 0)))
            best = toolkit;
    return best;
}

static const char *toolkit_text(const Toolkit *toolkit)
{
    return str_empty(toolkit->version)
               ? str_format(TR("CUDA of an unknown version in %s"), toolkit->root)
               : str_format(TR("CUDA %s in %s"), toolkit->version, toolkit->root);
}

/* The driver's own answer comes first, the table second. */
static const char *driver_cuda(const Subject *subject)
{
    const GpuFacts *gpu = &subject->distro->gpu;
    const char *cuda = str_or(gpu->cuda.cuda_version, gpu->nvml.cuda_version);
    if (str_empty(cuda) && subject->host_is_live)
        cuda = str_or(subject->host->nvml.cuda_version,
                      driver_highest_cuda(host_driver_version(subject->host)));
    return str_or(cuda, driver_highest_cuda(distro_driver_version(subject->distro)));
}

static const char *toolkit_to_install(const Subject *subject)
{
    const char *oldest = "";
    FOR_EACH (const Gpu, gpu, subject->distro->gpu.cuda.gpus)
        if (!str_empty(gpu->capability) &&
            (!*oldest || version_compare(gpu->capability, oldest) < 0))
            oldest = gpu->capability;
    return newest_wsl_package(driver_cuda(subject), oldest);
}

static void advise_install(const Subject *subject, Finding *finding)
{
    const char *version = toolkit_to_install(subject);
    bool in_wsl = subject->distro->platform != PLATFORM_LINUX;
    if (!version || !in_wsl || !str_starts(subject->distro->os_name, "Ubuntu")) {
        advise(finding,
               TR("To compile, get %s from https://developer.nvidia.com/cuda-toolkit-archive and "
                  "install the toolkit alone, without its driver."),
               version ? str_format("CUDA %s", version) : "CUDA");
        return;
    }
    advise(finding, "%s",
           TR("To compile, install this package. Avoid cuda, cuda-drivers and nvidia-cuda-toolkit, "
              "whose Linux driver breaks WSL's."));
    remedy(finding, IN_DISTRO, "wget " WSL_REPOSITORY "/" KEYRING " && sudo dpkg -i " KEYRING);
    remedy(finding, IN_DISTRO, "sudo apt-get update && sudo apt-get install cuda-toolkit-%s",
           str_replace(version, ".", "-"));
}

void check_toolkit_installed(const Subject *subject, Finding *finding)
{
    const ToolkitFacts *toolkits = &subject->distro->toolkits;
    StrList complete = {0};
    FOR_EACH (const Toolkit, toolkit, toolkits->found) {
        if (toolkit->has_nvcc)
            strlist_add(&complete, toolkit_text(toolkit));
        else
            note(finding, TR("%s has no nvcc."), toolkit_text(toolkit));
    }
    if (complete.count > 0) {
        pass(finding, "%s.", str_join(complete, "; "));
    } else if (toolkits->searched && !subject->distro->shell.known) {
        skip(finding, TR("No toolkit is in the usual folders, and your PATH is not known. %s"),
             subject->distro->shell.error);
    } else if (toolkits->searched) {
        warn(finding, "%s", TR("No CUDA toolkit was found."));
        advise(finding, "%s", TR("Ready-made PyTorch, TensorFlow and JAX wheels need none."));
        advise_install(subject, finding);
    }
}

static void remedy_select(const Subject *subject, Finding *finding, const Toolkit *toolkit)
{
    const char *shell = subject->distro->shell.shell;
    const char *home = quote_posix(toolkit->is_default ? "/usr/local/cuda" : toolkit->root);
    /* fish reads a backslash inside single quotes as an escape. */
    if (str_contains(toolkit->root, "\\") || str_has_control(toolkit->root) ||
        str_ends(shell, "csh")) {
        advise(finding, TR("Set CUDA_HOME to %s, and put its bin first on PATH."), toolkit->root);
        return;
    }
    if (str_ends(shell, "/fish")) {
        remedy(finding, IN_DISTRO, "set -Ux CUDA_HOME %s; fish_add_path %s/bin", home, home);
        return;
    }
    const char *line =
        str_format("export CUDA_HOME=%s; export PATH=\"$CUDA_HOME/bin:$PATH\"", home);
    remedy(finding, IN_DISTRO, "printf '\\n%%s\\n' %s >> %s", quote_posix(line),
           str_ends(shell, "/zsh") ? "~/.zshrc" : "~/.bashrc");
}

static void judge_pointer(const Subject *subject, Finding *finding, const char *variable,
                          const Toolkit *used)
{
    const ToolkitFacts *toolkits = &subject->distro->toolkits;
    const ToolkitPointer *pointer = pointer_of(toolkits, variable);
    if (!pointer)
        return;
    const Toolkit *named = toolkit_at(toolkits, pointer->root);
    if (named == used ||
        (named && !str_empty(used->version) && str_eq(named->version, used->version)))
        return;
    const char *summary =
        named ? str_format(TR("%s names %s, but the nvcc in use is %s."), variable,
                           toolkit_text(named), toolkit_text(used))
              : str_format(TR("%s is %s, which holds no toolkit."), variable, pointer->value);
    if (!flag(finding, STATUS_WARN, summary))
        return;
    if (str_eq(variable, "LD_LIBRARY_PATH"))
        advise(finding,
               TR("Take %s off LD_LIBRARY_PATH, or choose that toolkit for PATH and CUDA_HOME as "
                  "well."),
               pointer->value);
    else
        advise(finding, TR("Set %s to %s."), variable, used->root);
    advise(finding, "%s", TR("This finds the line that sets it:"));
    remedy(finding, IN_DISTRO,
           "grep -rns %s ~/.bashrc ~/.profile ~/.bash_profile ~/.zshrc ~/.config/fish "
           "/etc/profile.d /etc/environment",
           variable);
}

void check_toolkit_path(const Subject *subject, Finding *finding)
{
    const ToolkitFacts *toolkits = &subject->distro->toolkits;
    const Toolkit *used = toolkit_in_use(toolkits);
    const ToolkitPointer *nvcc = pointer_of(toolkits, "PATH");
    if (!subject->distro->shell.known) {
        skip(finding, TR("Your terminal's settings are not known. %s"),
             subject->distro->shell.error);
        return;
    }
    if (!used) {
        skip(finding, "%s", TR("There is no toolkit."));
        return;
    }
    if (!nvcc) {
        warn(finding, TR("nvcc is not on PATH, although there is %s."), toolkit_text(used));
        advise(finding, "%s", TR("Add it, then open a new terminal."));
        remedy_select(subject, finding, used);
    } else if (toolkits->nvcc_is_stray_link) {
        warn(finding,
             TR("%s is a link to nvcc, and started through a link nvcc misses its own headers."),
             nvcc->value);
        advise(finding, "%s",
               TR("Put the toolkit's own bin first on PATH, then open a new terminal."));
        remedy_select(subject, finding, used);
    }
    judge_pointer(subject, finding, "CUDA_HOME", used);
    judge_pointer(subject, finding, "CUDA_PATH", used);
    judge_pointer(subject, finding, "LD_LIBRARY_PATH", used);
    if (finding->status < STATUS_WARN)
        pass(finding, TR("nvcc is %s, and no setting names another toolkit."),
             nvcc ? nvcc->value : "");
}

static void fail_as_too_new(const Subject *subject, Finding *finding, const Toolkit *used,
                            const char *cuda)
{
    bool in_wsl = subject->distro->platform != PLATFORM_LINUX;
    const char *needed = driver_minimum_for(used->version, in_wsl);
    if (*needed)
        fail(finding, TR("CUDA %s needs driver %s or later; this one runs CUDA up to %s."),
             used->version, needed, cuda);
    else
        fail(finding, TR("CUDA %s needs a newer driver; this one runs CUDA up to %s."),
             used->version, cuda);
    FOR_EACH (const Toolkit, other, subject->distro->toolkits.found) {
        if (other->has_nvcc && !str_empty(other->version) &&
            toolkit_fit(other->version, cuda) != FIT_TOO_NEW) {
            advise(finding, TR("Update the driver, or switch to %s and open a new terminal."),
                   toolkit_text(other));
            remedy_select(subject, finding, other);
            return;
        }
    }
    advise(
        finding,
        in_wsl
            ? TR("Update the driver on Windows (never inside WSL), or use a toolkit up to CUDA %s.")
            : TR("Update the driver, or use a toolkit up to CUDA %s."),
        cuda);
    if (in_wsl)
        remedy(finding, ON_WINDOWS, "start " DRIVER_DOWNLOAD_PAGE);
}

void check_toolkit_driver(const Subject *subject, Finding *finding)
{
    const Toolkit *used = toolkit_in_use(&subject->distro->toolkits);
    const char *cuda = driver_cuda(subject);
    if (!used) {
        skip(finding, "%s", TR("There is no toolkit."));
    } else if (str_empty(used->version)) {
        skip(finding, TR("The version of the toolkit in %s could not be read."), used->root);
    } else if (has_failed(subject, "host.driver")) {
        skip_because_of(finding, "host.driver");
    } else if (str_empty(cuda)) {
        skip(finding, "%s", TR("The driver did not tell which CUDA it runs."));
    } else if (toolkit_fit(used->version, cuda) == FIT_FULL) {
        pass(finding, TR("The driver runs CUDA up to %s, which covers %s."), cuda, used->version);
    } else if (toolkit_fit(used->version, cuda) == FIT_NEWER_MINOR) {
        pass(finding,
             TR("CUDA %s runs on this CUDA %s driver, if programs are compiled for this very GPU."),
             used->version, cuda);
        note(finding, "%s",
             TR("The driver cannot compile this toolkit's PTX (error 222), and lacks its newest "
                "calls (error 36)."));
        if (*driver_branch_for(used->version))
            note(finding, TR("Driver %s or later lifts both limits."),
                 driver_branch_for(used->version));
    } else if (!subject->distro->shell.known && subject->distro->toolkits.found.count > 1) {
        skip(finding,
             TR("%s is too new for the driver, but which toolkit your terminal uses is not known."),
             toolkit_text(used));
    } else {
        fail_as_too_new(subject, finding, used, cuda);
    }
}
