#include "shared/checks/checks.h"

#include "shared/checks/software/software.h"

#define WSL_REPOSITORY "https://developer.download.nvidia.com/compute/cuda/repos/wsl-ubuntu/x86_64"
#define KEYRING "cuda-keyring_1.1-1_all.deb"

static const char *layout_text(const Toolkit *toolkit)
{
    static const char *const layouts[] = {
        [LAYOUT_RUNFILE] = TR_LATER("NVIDIA's runfile"),
        [LAYOUT_NVIDIA_PACKAGES] = TR_LATER("NVIDIA's packages"),
        [LAYOUT_WSL_PACKAGES] = TR_LATER("NVIDIA's packages for WSL"),
        [LAYOUT_DISTRIBUTION] = TR_LATER("the distribution's own package"),
        [LAYOUT_CONDA] = "conda",
        [LAYOUT_WHEELS] = TR_LATER("pip wheels")};
    return layouts[toolkit->layout]
               ? str_format("%s (%s)", toolkit_text(toolkit), TR(layouts[toolkit->layout]))
               : toolkit_text(toolkit);
}

/* Returns the frameworks that have every library of theirs in their own environment. */
static StrList self_sufficient_frameworks(const Subject *subject)
{
    StrList names = {0};
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        const Framework *framework = python_framework(&subject->distro->python, descriptor);
        /* One that names none may have them built in. */
        bool has_all = framework->for_cuda == SEEN_YES &&
                       (descriptor->links_libraries || framework->libraries.count > 0);
        FOR_EACH (const Library, library, framework->libraries)
            has_all &= !str_empty(library->bundled.path);
        if (has_all)
            strlist_add(&names, framework_text(subject, descriptor));
    }
    return names;
}

/* A restore brings back the toolkit of before, if there was one. */
static bool awaits_restore(const Subject *subject)
{
    FOR_EACH (const LostProfile, lost, subject->facts->lost)
        if (subject->facts->distros.count == 1 || str_eq_nocase(lost->distro, subject->half->name))
            return true;
    return false;
}

static void judge_absence(const Subject *subject, Finding *finding)
{
    StrList frameworks = self_sufficient_frameworks(subject);
    if (frameworks.count > 0) {
        pass(finding, TR("There is no toolkit, and none is needed to run %s."),
             str_join(frameworks, ", "));
    } else if (!subject->distro->shell.known) {
        skip(finding, TR("No toolkit is in the usual folders, and your PATH is not known. %s"),
             subject->distro->shell.error);
    } else if (awaits_restore(subject)) {
        skip(finding, "%s", TR("None yet: see recovery.profile."));
    } else {
        warn(finding, "%s", TR("No CUDA toolkit was found."));
        advise(finding, "%s",
               TR("The wheels of PyTorch, TensorFlow and JAX need none: wslcuda install torch. "
                  "To compile, install the toolkit alone. Avoid apt's cuda, cuda-drivers and "
                  "nvidia-cuda-toolkit, which bring a Linux driver."));
        propose(finding, action_install("cuda", NULL));
    }
}

void check_toolkit_installed(const Subject *subject, Finding *finding)
{
    const ToolkitFacts *toolkits = &subject->distro->toolkits;
    StrList complete = {0};
    FOR_EACH (const Toolkit, toolkit, toolkits->found) {
        if (toolkit->has_nvcc)
            strlist_add(&complete, layout_text(toolkit));
        else
            note(finding, TR("%s has no nvcc."), layout_text(toolkit));
    }
    if (!str_empty(toolkits->source_with_old_key.file)) {
        warn(finding,
             TR("apt rejects NVIDIA's repository in %s: it has only the key that was retired in "
                "2022."),
             toolkits->source_with_old_key.file);
        advise(finding, "%s",
               TR("Remove that source, which wslcuda install does not need. To keep it, install "
                  "the current key. Never turn the signature check off."));
        advise_command(finding, IN_DISTRO,
                       "wget " WSL_REPOSITORY "/" KEYRING " && sudo dpkg -i " KEYRING);
        offer(finding, (Action){.kind = ACTION_REPLACE_LINE,
                                .replacement = {.origin = toolkits->source_with_old_key}});
    }
    if (complete.count > 0)
        pass(finding, "%s.", str_join(complete, "; "));
    else if (toolkits->searched && !is_problem(finding->status))
        judge_absence(subject, finding);
}
