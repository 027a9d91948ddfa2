/* A framework's build against the driver and the GPU. */
#include "shared/checks/checks.h"

#include "shared/base/quote.h"
#include "shared/base/version.h"
#include "shared/checks/software/loading.h"
#include "shared/checks/software/package_advice.h"
#include "shared/compat/toolkit.h"
#include "shared/frameworks/own_code.h"
#include "shared/plan/choices.h"

static void note_other_environments(const PythonFacts *python, Finding *finding,
                                    const GpuPackage *descriptor)
{
    StrList roots = {0};
    FOR_EACH (const Environment, other, python->others)
        if (strlist_has(other->frameworks, descriptor->name))
            strlist_add(&roots, other->root);
    if (roots.count > 0)
        skip(finding, TR("%s For another environment that has it, add --env %s"), finding->summary,
             (half_is_windows(finding->half) ? quote_powershell : quote_posix)(roots.items[0]));
    if (roots.count > 1)
        note(finding, TR("It is also in %s."),
             str_join((StrList){roots.items + 1, roots.count - 1}, ", "));
}

/* Returns whether no build of that release has the GPU on Windows itself. */
static bool judge_lack_of_windows_build(const Subject *subject, Finding *finding,
                                        const GpuPackage *descriptor)
{
    const PythonFacts *python = &subject->distro->python;
    const Framework *framework = python_framework(python, descriptor);
    const char *name = framework_text(subject, descriptor);
    const char *last = last_release_for_windows(descriptor);
    if (last)
        last = version_major_minor(last);
    bool has_ended = !build_exists_on(descriptor->builds, true);
    if (!half_is_windows(subject->half) || framework->for_cuda == SEEN_YES || !has_ended ||
        (last && version_is_between(framework->version, NULL, last)))
        return false;
    if (last) {
        warn(finding, TR("%s cannot use the GPU: %s was the last to do so on Windows itself."),
             name, last);
        advise(finding,
               TR("For a later one WSL is the way, which wslcuda up sets up. Or give %s a new "
                  "environment:"),
               last);
        propose(finding, action_install(str_format("%s=%s", descriptor->name, last),
                                        new_environment_beside(&python->environment)));
    } else {
        warn(finding, TR("%s cannot use the GPU: it has no such build for Windows itself."), name);
        advise(finding, "%s", TR("Use it in WSL."));
        advise_wslcuda(finding, ON_WINDOWS, "up %s", descriptor->name);
    }
    mark_fault(finding, FAULT_CPU_BUILD);
    rate(finding, name, STATUS_FAIL);
    return true;
}

/* Returns whether there is a build for CUDA to judge further. */
static bool judge_presence(const Subject *subject, Finding *finding, const GpuPackage *descriptor)
{
    const PythonFacts *python = &subject->distro->python;
    const Framework *framework = python_framework(python, descriptor);
    const char *name = framework_text(subject, descriptor);
    if (framework->installed != SEEN_YES) {
        if (str_empty(python->environment.root))
            skip(finding, "%s", TR("There is no Python on PATH."));
        else
            skip(finding, TR("It is not installed for %s."),
                 str_or(python->python, python->environment.root));
        note_other_environments(python, finding, descriptor);
    } else if (python->python_is_missing) {
        fail(finding, TR("The Python %s that made %s is gone, so %s cannot be imported."),
             python->environment.python_version, python->environment.root, name);
        advise(finding, TR("Install Python %s again, or make a new environment."),
               python->environment.python_version);
    } else if (str_empty(framework->folder)) {
        skip(finding,
             TR("%s has a record, but no files in %s: it is installed from a source tree, or "
                "damaged."),
             name, python->environment.root);
    } else if (judge_lack_of_windows_build(subject, finding, descriptor)) {
        return false;
    } else if (framework->for_cuda == SEEN_NO) {
        warn(finding,
             framework->for_rocm
                 ? TR("%s is built for AMD's ROCm, so it cannot use an NVIDIA GPU.")
                 : TR("%s is a CPU-only build. Installing CUDA will not change that."),
             name);
        mark_fault(finding, FAULT_CPU_BUILD);
        rate(finding, name, STATUS_FAIL);
        advise_other_build(subject, finding, descriptor);
    } else if (str_empty(framework->cuda)) {
        skip(finding, TR("%s does not tell which CUDA it is built for."), name);
    } else {
        return true;
    }
    return false;
}

typedef struct {
    StrList targets;
    bool is_certain;
} Kernels;

static Kernels kernels_of(const Framework *framework, const GpuPackage *descriptor)
{
    if (framework->targets.count > 0)
        return (Kernels){framework->targets, true};
    /* The tables are of the published builds, not of nightly or home-made ones. */
    const char *suffix = str_until(framework->version, "+");
    const FrameworkBuild *build = framework_build(descriptor, framework->version, framework->cuda);
    if (!build || str_contains(suffix, "a") || str_contains(suffix, "dev") ||
        str_contains(framework->version, "+git"))
        return (Kernels){0};
    return (Kernels){build_targets(build), !descriptor->states_targets && !framework->from_conda &&
                                               !build->unconfirmed.targets};
}

static const char *ptx_failure_note(const Framework *framework, const GpuPackage *descriptor,
                                    int sm)
{
    const OwnCode *own = own_code_of(descriptor);
    const FrameworkBuild *build = framework_build(descriptor, framework->version, framework->cuda);
    if (!own->ptx_failure_note || (build && build->serves_newer_gpus))
        return NULL;
    return own->ptx_failure_note(framework->cuda, sm);
}

/* For a build whose binaries do not tell. Returns whether it is known to have code for that GPU, or
 * to lack it. */
static bool judge_gpu(const Subject *subject, Finding *finding, const GpuPackage *descriptor,
                      int sm)
{
    const Framework *framework = python_framework(&subject->distro->python, descriptor);
    const char *name = framework_text(subject, descriptor);
    Kernels kernels = kernels_of(framework, descriptor);
    GpuCode code = sm > newest_cuda_release()->highest_sm ? CODE_UNKNOWN
                                                          : targets_code_for(kernels.targets, sm);
    GpuCode possible = cuda_code_for(cuda_release(framework->cuda), sm);
    const char *ptx_failure = ptx_failure_note(framework, descriptor, sm);
    bool is_first_problem = false;
    bool is_certain = false;
    if (code == CODE_NONE || possible == CODE_NONE) {
        /* Where its CUDA cannot make that code, the list's source does not matter. */
        is_certain = kernels.is_certain || possible == CODE_NONE ||
                     (possible == CODE_PTX && descriptor->ships_no_ptx && !framework->from_conda);
        is_first_problem = flag(
            finding, is_certain ? STATUS_FAIL : STATUS_WARN,
            str_format(is_certain
                           ? TR("%s for CUDA %s has no kernels for compute capability %s (sm_%d).")
                           : TR("%s for CUDA %s probably has no kernels for compute capability %s "
                                "(sm_%d)."),
                       name, framework->cuda, capability_of(sm), sm));
        mark_fault(finding, FAULT_KERNELS);
    } else if (ptx_failure && code != CODE_MACHINE && possible == CODE_PTX) {
        is_first_problem = warn(finding,
                                TR("%s has no machine code for compute capability %s, and "
                                   "compiling its PTX is reported to fail there."),
                                name, capability_of(sm));
        mark_fault(finding, FAULT_KERNELS);
        note(finding, "%s", ptx_failure);
    } else if (code == CODE_PTX && !descriptor->compiles_kernels) {
        note(finding,
             TR("The driver must compile its kernels for compute capability %s, so the first run "
                "is slow."),
             capability_of(sm));
    }
    /* A build that may well work is not replaced. */
    if (is_first_problem && is_certain)
        advise_other_build(subject, finding, descriptor);
    else if (is_first_problem)
        advise_build_elsewhere(subject, finding, descriptor);
    return code != CODE_UNKNOWN;
}

static void judge_shadow(const Subject *subject, Finding *finding, const GpuPackage *descriptor)
{
    const char *shadow = python_framework(&subject->distro->python, descriptor)->shadowed_by;
    if (str_empty(shadow) ||
        !warn(finding, TR("Python started here imports %s in place of the installed %s."), shadow,
              framework_text(subject, descriptor)))
        return;
    advise(finding, "%s",
           str_ends(shadow, "__init__.py")
               ? TR("Leave the source tree, and keep it off PYTHONPATH.")
               : TR("Give that file another name."));
}

static void note_toolkit(const Subject *subject, Finding *finding, const Framework *framework)
{
    const Toolkit *used = toolkit_in_use(&subject->distro->toolkits);
    if (used && !str_empty(used->version) &&
        version_part(used->version, 0) != version_part(framework->cuda, 0))
        note(finding,
             TR("To compile extensions it needs a CUDA %lld toolkit; the one in use is %s."),
             version_part(framework->cuda, 0), used->version);
}

static void judge_build(const Subject *subject, Finding *finding, const GpuPackage *descriptor)
{
    const PythonFacts *python = &subject->distro->python;
    const Framework *framework = python_framework(python, descriptor);
    const char *name = framework_text(subject, descriptor);
    Constraints constraints = subject_constraints(subject);
    const ScannedPackage *scanned = scanned_package_find(python->scanned, descriptor->name);
    Judging judging = {subject, finding, name, .framework = descriptor};
    if (scanned)
        judging.code = scanned->code;
    /* A report of an earlier release has only these. */
    judging.code.cuda = framework->cuda;
    judging.code.libraries = framework->libraries;
    judge_cuda_major(&judging);
    bool knows_kernels = judge_kernels(&judging);
    if (!knows_kernels && constraints.oldest_sm > 0) {
        knows_kernels = judge_gpu(subject, finding, descriptor, constraints.oldest_sm);
        if (constraints.newest_sm != constraints.oldest_sm)
            knows_kernels &= judge_gpu(subject, finding, descriptor, constraints.newest_sm);
    }
    judge_loading(&judging);
    if (judging.doubt)
        skip(finding, "%s", judging.doubt);
    judge_framework_libraries(subject, finding, descriptor);
    if (descriptor->compiles_extensions)
        note_toolkit(subject, finding, framework);
    if (is_problem(finding->status) || !str_empty(finding->summary))
        return;
    if (!knows_kernels)
        rate(finding, name, STATUS_SKIP);
    if (gpu_blocker(subject) || str_empty(constraints.driver_cuda) || constraints.oldest_sm == 0)
        skip(finding, TR("%s for CUDA %s is in %s. It was not judged against the GPU: see %s."),
             name, framework->cuda, python->environment.root,
             str_or(gpu_blocker(subject), "gpu.cuda"));
    else if (knows_kernels)
        pass(finding, TR("%s for CUDA %s in %s suits the driver and the GPU."), name,
             framework->cuda, python->environment.root);
    else
        pass(finding,
             TR("%s for CUDA %s in %s suits the driver. Only %s can tell if it has kernels for "
                "this GPU."),
             name, framework->cuda, python->environment.root, verify_command(subject));
}

void check_python_framework(const Subject *subject, Finding *finding)
{
    const GpuPackage *descriptor = descriptor_of_check(finding->id);
    const PythonFacts *python = &subject->distro->python;
    if (!python->searched) {
        if (!str_empty(subject->distro->shell.error))
            skip(finding, TR("Your terminal's Python is not known. %s"),
                 subject->distro->shell.error);
        return;
    }
    finding->summary = "";
    if (judge_presence(subject, finding, descriptor))
        judge_build(subject, finding, descriptor);
    if (python_framework(python, descriptor)->installed == SEEN_YES) {
        judge_framework_packages(subject, finding, descriptor);
        judge_shadow(subject, finding, descriptor);
        rate(finding, framework_text(subject, descriptor), finding->status);
    }
}
