/* The toolkit in use against the driver, the GPU and the host compiler. */
#include "shared/checks/checks.h"

#include "shared/base/version.h"
#include "shared/checks/software/toolkit_need.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"

/* Skips the check and returns NULL unless there is a toolkit of a known version. */
static const Toolkit *toolkit_to_judge(const Subject *subject, Finding *finding)
{
    const Toolkit *used = toolkit_in_use(&subject->distro->toolkits);
    if (!used)
        skip(finding, "%s", TR("There is no toolkit."));
    else if (str_empty(used->version))
        skip(finding, TR("The version of the toolkit in %s could not be read."), used->root);
    return used && !str_empty(used->version) ? used : NULL;
}

/* Whether it has the major that the environment's packages go with, if they tell one. */
static bool suits_environment(const Subject *subject, const Toolkit *toolkit)
{
    Constraints constraints = subject_constraints(subject);
    ToolkitNeed need = toolkit_need(subject->distro, &constraints);
    return need.level == NEED_UNKNOWN ||
           version_part(need.cuda, 0) == version_part(toolkit->version, 0);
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
            toolkit_fit(other->version, cuda) != FIT_TOO_NEW && suits_environment(subject, other)) {
            advise(finding, TR("Update the driver, or switch to %s and open a new terminal."),
                   toolkit_text(other));
            propose_toolkit(subject, finding, other);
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
        advise_wslcuda(finding, ON_WINDOWS, "driver");
    offer(finding, action_install("cuda", NULL));
}

void check_toolkit_driver(const Subject *subject, Finding *finding)
{
    const Toolkit *used = toolkit_to_judge(subject, finding);
    Constraints constraints = subject_constraints(subject);
    const char *cuda = constraints.driver_cuda;
    if (!used)
        return;
    if (has_failed(subject, "host.driver")) {
        skip_because_of(finding, "host.driver");
    } else if (str_empty(cuda) || (toolkit_fit(used->version, cuda) == FIT_TOO_NEW &&
                                   !cuda_is_beyond_driver(&constraints, used->version))) {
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

static void advise_other_toolkit(const Subject *subject, Finding *finding,
                                 const Constraints *constraints)
{
    FOR_EACH (const Toolkit, other, subject->distro->toolkits.found) {
        if (other->has_nvcc && cuda_release(other->version) &&
            driver_runs(constraints, other->version) &&
            cuda_serves_gpus(constraints, other->version) && suits_environment(subject, other)) {
            advise(finding, TR("Switch to %s, and open a new terminal."), toolkit_text(other));
            propose_toolkit(subject, finding, other);
            return;
        }
    }
    VersionPlan plan;
    Wishes wishes = {.cuda.is_wanted = true};
    wishes_match_environment(&wishes, subject->distro, constraints);
    if (plan_solve(&wishes, constraints, &plan)) {
        advise(finding, "%s", TR("No toolkit suits both this driver and this GPU. This says why:"));
        advise_wslcuda(finding, IN_DISTRO, "plan cuda");
        return;
    }
    advise(finding, TR("Install CUDA %s beside it."), plan.cuda);
    propose(finding, action_install(str_format("cuda=%s", plan.cuda), NULL));
}

static void judge_gpu(const Subject *subject, Finding *finding, const CudaRelease *release, int sm)
{
    const CudaRelease *first = first_cuda_for(sm);
    const char *capability = capability_of(sm);
    GpuCode code = cuda_code_for(release, sm);
    bool is_first_problem = false;
    if (code == CODE_UNKNOWN || !first) {
        skip(finding, TR("Compute capability %s is not in wslcuda's tables."), capability);
    } else if (code == CODE_NONE) {
        is_first_problem =
            fail(finding,
                 TR("CUDA %s cannot compile for compute capability %s; %s is the last that can."),
                 release->cuda, capability, last_cuda_for(sm)->cuda);
    } else if (code == CODE_PTX) {
        is_first_problem = warn(finding,
                                TR("CUDA %s cannot make machine code for compute capability %s, "
                                   "which takes CUDA %s or later."),
                                release->cuda, capability, first->cuda);
        note(finding,
             TR("nvcc refuses sm_%d. Only programs that carry PTX run, after the driver has "
                "compiled it."),
             sm);
    } else if (sm > release->highest_sm) {
        note(finding,
             TR("nvcc knows sm_%d only from CUDA %s. Compile for an earlier target of this "
                "generation, whose code runs here too."),
             sm, first->cuda);
    }
    Constraints constraints = subject_constraints(subject);
    if (is_first_problem)
        advise_other_toolkit(subject, finding, &constraints);
}

void check_toolkit_gpu(const Subject *subject, Finding *finding)
{
    const Toolkit *used = toolkit_to_judge(subject, finding);
    const CudaRelease *release = used ? cuda_release(used->version) : NULL;
    Constraints constraints = subject_constraints(subject);
    if (!used)
        return;
    if (!release) {
        skip(finding, TR("CUDA %s is not in wslcuda's tables."), used->version);
    } else if (constraints.oldest_sm == 0) {
        skip(finding, "%s", TR("The driver did not tell the GPU's compute capability."));
    } else {
        pass(finding, TR("CUDA %s compiles for compute capability %s."), used->version,
             capabilities_text(&constraints));
        judge_gpu(subject, finding, release, constraints.oldest_sm);
        if (constraints.newest_sm != constraints.oldest_sm)
            judge_gpu(subject, finding, release, constraints.newest_sm);
    }
}

static void advise_older_compiler(const Subject *subject, Finding *finding, const char *newest_gcc)
{
    const HostCompiler *compiler = &subject->distro->toolkits.compiler;
    const char *installed = NULL;
    FOR_EACH (const char *, version, compiler->other_versions)
        if (version_compare(*version, newest_gcc) <= 0)
            installed = *version;
    const char *major = str_or(installed, newest_gcc);
    advise(finding,
           TR("Give nvcc alone g++ %s, and leave the system's compiler as it is. Or use a newer "
              "toolkit."),
           major);
    if (!installed)
        propose_apt_install(finding, str_format("g++-%s", major));
    Action choice =
        action_set_for_user("NVCC_PREPEND_FLAGS", str_format("-ccbin /usr/bin/g++-%s", major));
    choice.is_a_choice = true;
    propose(finding, choice);
}

static void judge_compiler_version(const Subject *subject, Finding *finding, const Toolkit *used)
{
    const HostCompiler *compiler = &subject->distro->toolkits.compiler;
    const CudaRelease *release = cuda_release(used->version);
    const char *name = compiler->is_clang ? "clang" : "gcc";
    const char *newest = compiler->newest;
    if (str_empty(newest) && release)
        newest = compiler->is_clang ? release->newest_clang : release->newest_gcc;
    if (str_empty(compiler->version)) {
        skip(finding, TR("%s did not tell its version."), compiler->path);
    } else if (str_empty(newest)) {
        skip(finding, TR("Which compilers CUDA %s accepts could not be read."), used->version);
    } else if (version_is_between(compiler->version, NULL, newest)) {
        pass(finding, TR("CUDA %s accepts %s up to %s, and %s is %s."), used->version, name, newest,
             compiler->path, compiler->version);
    } else if (warn(finding, TR("CUDA %s accepts %s up to %s, but %s is %s, so nvcc stops."),
                    used->version, name, newest, compiler->path, compiler->version)) {
        note(finding, "%s", TR("-allow-unsupported-compiler mostly leads to other errors."));
        advise_older_compiler(subject, finding,
                              compiler->is_clang && release ? release->newest_gcc : newest);
    }
}

static void judge_headers(const Subject *subject, Finding *finding, const Toolkit *used)
{
    const ToolkitFacts *toolkits = &subject->distro->toolkits;
    if (toolkits->compiler.clashes.count == 0 || used->is_dependency)
        return;
    bool has_summary =
        warn(finding,
             TR("The math_functions.h of CUDA %s clashes with glibc %s over %s, so nvcc stops."),
             used->version, toolkits->glibc, str_join(toolkits->compiler.clashes, ", "));
    note(finding, "%s", TR("Its error is \"exception specification is incompatible\"."));
    Action action = {.kind = ACTION_MEND_CUDA_HEADER, .toolkit.root = used->root};
    const char *advice = TR("Let wslcuda mend that header. It writes only into a folder of its "
                            "own, which links to the rest of a toolkit that it did not install.");
    if (!toolkit_is_one_folder(used)) {
        const Environment *environment = &subject->distro->python.environment;
        action = action_install(str_format("cuda=%s", used->version),
                                str_eq(used->root, environment->root) ? used->root : NULL);
        advice = TR("Let wslcuda install this release in a folder of its own, and mend it there.");
    }
    offer(finding, action);
    if (has_summary) {
        advise(finding, "%s", advice);
        advise_action(finding, action);
    }
}

void check_toolkit_compiler(const Subject *subject, Finding *finding)
{
    const HostCompiler *compiler = &subject->distro->toolkits.compiler;
    const Toolkit *used = toolkit_to_judge(subject, finding);
    if (!used || compiler->present == SEEN_UNKNOWN)
        return;
    if (used->is_dependency) {
        skip(finding, "%s", TR("This nvcc came with a framework, which needs no host compiler."));
    } else if (compiler->present == SEEN_NO && !str_empty(compiler->path)) {
        warn(finding, TR("nvcc is told to use %s, which does not exist."), compiler->path);
        advise(finding, "%s",
               TR("Install it, or change -ccbin in NVCC_PREPEND_FLAGS, NVCC_APPEND_FLAGS or "
                  "NVCC_CCBIN."));
    } else if (compiler->present == SEEN_NO || compiler->lacks_cxx) {
        warn(finding, TR("nvcc needs %s, which is not on PATH."),
             compiler->lacks_cxx ? "g++" : "gcc");
        advise(finding, "%s", TR("Install the C++ compiler."));
        propose_apt_install(finding, "g++");
    } else {
        judge_compiler_version(subject, finding, used);
    }
    judge_headers(subject, finding, used);
}
