#include "shared/checks/checks.h"

#include "shared/checks/software/toolkit_need.h"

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

/* A restore brings back the toolkit of before, if there was one. */
static bool awaits_restore(const Subject *subject)
{
    FOR_EACH (const LostProfile, lost, subject->facts->lost)
        if (subject->facts->distros.count == 1 || str_eq_nocase(lost->distro, subject->half->name))
            return true;
    return false;
}

/* Whether the package's own check says what it lacks, and how to mend that. One in another
 * environment is always left to python.environments. */
static bool is_told_by_its_check(const Subject *subject, const ToolkitNeed *need)
{
    Findings findings = checks_run_on_packages(subject, subject->half);
    FOR_EACH (const Finding, finding, findings)
        if (str_eq(finding->id, need->check))
            return is_problem(finding->status);
    return true;
}

static void judge_need(const Subject *subject, Finding *finding, const ToolkitNeed *need)
{
    Action install = action_install(str_format("cuda=%s", need->cuda), NULL);
    if (is_told_by_its_check(subject, need)) {
        skip(finding, TR("None; for what %s needs, see %s."), need->package, need->check);
        offer(finding, install);
        return;
    }
    warn(finding, TR("No CUDA toolkit was found, and %s needs one of CUDA %s."), need->package,
         need->cuda);
    advise(finding, "%s",
           TR("Install the toolkit alone. Avoid apt's cuda, cuda-drivers and nvidia-cuda-toolkit, "
              "which bring a Linux driver."));
    propose(finding, install);
}

/* Those of the active environment, or if it has none, those of another. */
static StrList packages_in_use(const DistroFacts *distro)
{
    StrList names = gpu_package_names(&distro->python);
    FOR_EACH (const OtherEnvironment, other, distro->environments.probed)
        if (names.count == 0)
            names = gpu_package_names(&other->python);
    if (names.count == 0 && distro->environments.sound.count > 0)
        strlist_add(&names,
                    str_format(TR("the packages in %s"), distro->environments.sound.items[0]));
    return names;
}

static void judge_absence(const Subject *subject, Finding *finding)
{
    Constraints constraints = subject_constraints(subject);
    ToolkitNeed need = toolkit_need(subject->distro, &constraints);
    /* A need that this driver or GPU rules out is a need all the same. */
    if (need.level <= NEED_MET)
        need = toolkit_need(subject->distro, &(Constraints){.system = constraints.system});
    StrList packages = packages_in_use(subject->distro);
    if (packages.count > 0 && need.level <= NEED_MET) {
        pass(finding, TR("There is no toolkit, and none is needed to run %s."),
             str_join(packages, ", "));
    } else if (!subject->distro->shell.known) {
        skip(finding, TR("No toolkit is in the usual folders, and your PATH is not known. %s"),
             subject->distro->shell.error);
    } else if (awaits_restore(subject)) {
        skip(finding, "%s", TR("None yet: see recovery.profile."));
    } else if (packages.count > 0) {
        judge_need(subject, finding, &need);
    } else if (subject->distro->environments.left_out.count > 0) {
        skip(finding, TR("None; whether %s needs one was not looked at."),
             subject->distro->environments.left_out.items[0]);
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
