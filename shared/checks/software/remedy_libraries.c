/* Remedies that bring a library, or put one first. */
#include "shared/checks/software/remedies.h"

#include "shared/base/quote.h"
#include "shared/base/version.h"
#include "shared/checks/software/described.h"
#include "shared/checks/software/package_advice.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/compat/toolkit.h"
#include "shared/os/files.h"
#include "shared/plan/nvidia_wheels.h"

void advise_setting(Finding *finding)
{
    if (finding->repairs.count == 0)
        advise(finding, "%s",
               TR("This Python has no activation that could hold a setting, and a global one "
                  "would break other programs. wslcuda install makes an environment."));
    advise_fix(finding);
}

static void offer_library_path(const Judging *judging, const char *folder)
{
    mend_by(judging->finding, false, action_set_for_environment("LD_LIBRARY_PATH", folder));
}

void mend_unreachable_libraries(const Judging *judging, bool advises, StrList folders)
{
    if (judged_is_on_windows(judging)) {
        if (advises)
            advise_on_unreachable_dlls(judging, folders);
        return;
    }
    if (!judging->framework && !judging->package) {
        if (!advises)
            return;
        advise(judging->finding, "%s",
               TR("Put them on the library path in the terminal that starts it."));
        advise_command(judging->finding, IN_DISTRO,
                       "export LD_LIBRARY_PATH=%s\"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\"",
                       quote_posix(str_join(folders, ":")));
        return;
    }
    FOR_EACH (const char *, folder, folders)
        offer_library_path(judging, *folder);
    if (!advises)
        return;
    advise(judging->finding,
           TR("Put %s on the library path of this environment alone, then activate it again."),
           str_join(folders, ", "));
    advise_setting(judging->finding);
}

void mend_shadowed_library(const Judging *judging, bool advises, const Library *library)
{
    if (advises)
        advise_to_unshadow(judging->finding, library_winner(library));
    if (str_empty(library->bundled.path)) {
        offer_to_unshadow(judging->finding, library_winner(library));
        return;
    }
    Action own_first =
        action_set_for_environment("LD_LIBRARY_PATH", path_parent(library->bundled.path));
    own_first.is_a_choice = true;
    mend_by(judging->finding, false, own_first);
}

/* Its files stay as they are, so that pip's and conda's records hold. */
void mend_executable_stack(const Judging *judging, bool advises)
{
    bool is_of_environment = judging->framework || judging->package;
    if (is_of_environment)
        mend_by(judging->finding, false,
                action_set_for_environment("GLIBC_TUNABLES", TUNABLE_FOR_STACK));
    if (!advises)
        return;
    advise(judging->finding, "%s",
           TR("A newer release most likely needs none. To keep this one, allow it where it runs, "
              "as older distros do. That makes a fault in its programs easier to exploit."));
    if (is_of_environment)
        advise_setting(judging->finding);
    else
        advise_command(judging->finding, IN_DISTRO, "export GLIBC_TUNABLES=%s", TUNABLE_FOR_STACK);
}

static void advise_for_framework(const Judging *judging)
{
    const Subject *subject = judging->subject;
    const GpuPackage *descriptor = judging->framework;
    const Environment *environment = &judged_python(judging)->environment;
    const Framework *framework = python_framework(judged_python(judging), descriptor);
    if (!judged_is_on_windows(judging) && install_rule(descriptor, framework->version)->extra &&
        offer_to_complete(subject, judging->finding, descriptor, true))
        return;
    advise(judging->finding, "%s", TR("Install the right ones for this environment."));
    bool needs_new = environment->kind == ENV_SYSTEM || framework->from_conda;
    propose(judging->finding,
            action_install(
                str_format("%s=%s", descriptor->name, version_major_minor(framework->version)),
                needs_new ? new_environment_beside(environment) : environment->root));
}

/* The wheels of cuDNN and NCCL for all majors share one folder, so a second would harm the first.
 */
static bool would_overwrite(const PythonFacts *python, const char *library)
{
    const CudaLibrary *kind = cuda_library_of(library);
    FOR_EACH (const Package, package, python->packages)
        if (!kind->is_in_toolkit &&
            str_starts(package->name, str_format("nvidia-%s-cu", kind->stem)))
            return true;
    return false;
}

static bool mends_by_wheels(const Judging *judging, bool advises, StrList names)
{
    const PythonFacts *python = judged_python(judging);
    const char *cuda = judging->code.cuda;
    if (judged_is_on_windows(judging))
        return advises && advise_install_with_dlls(judging);
    StrList wheels = {0}, folders = {0};
    if (!judging->package || str_empty(cuda) ||
        !package_is_of_environment(python, judging->package->site))
        return false;
    FOR_EACH (const char *, name, names) {
        const char *wheel = str_contains(*name, ".so.") ? nvidia_wheel_of(*name, cuda) : NULL;
        if (!wheel || would_overwrite(python, *name))
            return false;
        strlist_add_once(&wheels, wheel);
        strlist_add_once(&folders,
                         path_join(judging->package->site, nvidia_wheel_folder(*name, cuda)));
    }
    offer_packages(judging->subject, judging->finding, recipe_of_requirements(wheels));
    FOR_EACH (const char *, folder, folders)
        offer_library_path(judging, *folder);
    if (advises) {
        advise(judging->finding,
               TR("Add %s to this environment and to its library path, then activate it again. A "
                  "toolkit would serve too: wslcuda install cuda=%lld."),
               str_join(wheels, ", "), version_part(cuda, 0));
        advise_fix(judging->finding);
    }
    return true;
}

void advise_toolkit(const Judging *judging, StrList names)
{
    const char *cuda = judging->code.cuda;
    Action install = action_install(
        str_empty(cuda) ? "cuda" : str_format("cuda=%lld", version_part(cuda, 0)), NULL);
    /* The user's PATH would not reach a module. */
    if (judged_is_on_windows(judging) && judging->package &&
        environment_is_apart(&judged_python(judging)->environment))
        install.install.environment = judged_python(judging)->environment.root;
    FOR_EACH (const char *, name, names) {
        const char *stem = cuda_library_of(*name)->stem;
        const char *major = version_in_library_name(*name);
        if (str_eq(stem, "cudnn") || str_eq(stem, "nccl"))
            strlist_add_once(&install.install.wishes,
                             major ? str_format("%s=%s", stem, major) : stem);
        else if (!cuda_library_of(*name)->is_in_toolkit)
            advise(judging->finding, TR("%s is a download of its own at NVIDIA."), *name);
    }
    advise(judging->finding, "%s", TR("Install the toolkit that has them."));
    propose(judging->finding, install);
}

static void advise_conda_libraries(const Judging *judging, StrList names)
{
    StrList packages = {0};
    const char *cuda = judging->code.cuda;
    bool has_one_package =
        !str_empty(cuda) && version_compare(cuda, FIRST_TOOLKIT_IN_CONDA_FORGE) < 0;
    FOR_EACH (const char *, name, names) {
        const CudaLibrary *kind = cuda_library_of(*name);
        strlist_add_once(&packages, kind->is_in_toolkit && has_one_package
                                        ? "cudatoolkit"
                                        : str_or(kind->conda_name, kind->stem));
    }
    if (!str_empty(cuda))
        strlist_add(&packages, str_format("cuda-version=%lld", version_part(cuda, 0)));
    advise(judging->finding, "%s", TR("Install them again with conda."));
    StrList words = STRLIST("--force-reinstall");
    strlist_extend(&words, packages);
    advise_conda(judging, words);
}

static void mend_system_library(const Judging *judging, bool advises, const char *name)
{
    FOR_ROWS (SystemLibrary, row, system_libraries) {
        if (!pattern_matches(row->library, name) || judged_is_from_conda(judging))
            continue;
        if (advises)
            advise(judging->finding, TR("Install %s."), row->apt_package);
        mend_by(judging->finding, advises,
                (Action){.kind = ACTION_APT_INSTALL, .apt_package = row->apt_package});
        return;
    }
    if (advises)
        advise(judging->finding, TR("Install the package that has %s, or do this:"), name);
    mend_by_other_build(judging, advises);
}

void mend_absent_libraries(const Judging *judging, bool advises, StrList names)
{
    StrList of_cuda = {0};
    bool has_advice = false;
    FOR_EACH (const char *, name, names) {
        if (cuda_library_of(*name))
            strlist_add(&of_cuda, *name);
        else if (advises && !has_advice)
            has_advice = advise_on_system_dll(judging, *name);
    }
    if (of_cuda.count == 0 && has_advice)
        return;
    if (judged_is_on_windows(judging) && judging->framework &&
        judging->framework->bundles_on_windows && !judged_is_from_conda(judging)) {
        mend_by_reinstalling(judging, advises);
        return;
    }
    if (of_cuda.count == 0) {
        mend_system_library(judging, advises, names.items[0]);
        return;
    }
    if (advises)
        advise(judging->finding, "%s",
               TR("The CUDA version in nvidia-smi is only what the driver allows, and libraries of "
                  "another major do not serve, even through a link."));
    if ((!judged_is_from_conda(judging) && mends_by_wheels(judging, advises, of_cuda)) || !advises)
        return;
    if (judging->framework)
        advise_for_framework(judging);
    else if (judged_is_from_conda(judging))
        advise_conda_libraries(judging, of_cuda);
    else
        advise_toolkit(judging, of_cuda);
}
