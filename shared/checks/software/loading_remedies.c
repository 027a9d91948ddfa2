/* What mends a fault of binaries. That depends on whether they are a framework's, a package's of
 * pip or of conda, or a file on its own. */
#include "shared/checks/software/loading.h"

#include "shared/base/quote.h"
#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/checks/software/described.h"
#include "shared/checks/software/package_advice.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/compat/toolkit.h"
#include "shared/os/files.h"
#include "shared/plan/nvidia_wheels.h"

static const PythonFacts *python_of(const Judging *judging)
{
    return &judging->subject->distro->python;
}

static bool is_from_conda(const Judging *judging)
{
    return judging->framework ? python_framework(python_of(judging), judging->framework)->from_conda
                              : judging->package && judging->package->from_conda;
}

/* Without --yes, so that conda shows what it would change. */
static void advise_conda(const Judging *judging, StrList packages)
{
    PackageTarget target = package_target_of(python_of(judging));
    target.conda = "conda";
    StrList all = conda_command(&target, "install", packages, (StrList){0});
    StrList words = {0};
    FOR_EACH (const char *, word, all)
        if (!str_eq(*word, "--yes"))
            strlist_add(&words, *word);
    advise_command(judging->finding, IN_DISTRO, "%s", command_to_paste(words));
}

/* conda chooses by the CUDA, and knows nothing of the GPU. */
static void advise_other_conda_build(const Judging *judging)
{
    /* conda has one name for the CPU and the GPU build. */
    const KnownPackage *known = known_package_of(judging->package->name);
    const char *name = str_or(known ? known->cpu_distribution : NULL, judging->package->name);
    Constraints constraints = subject_constraints(judging->subject);
    if (!str_empty(judging->code.cuda) && cuda_is_beyond_driver(&constraints, judging->code.cuda)) {
        advise(judging->finding, "%s", TR("Let conda choose a build that suits the driver."));
        advise_conda(judging,
                     STRLIST(name, str_format("cuda-version<=%s", constraints.driver_cuda)));
        return;
    }
    if (known && known->builds->source) {
        advise(judging->finding, "%s",
               TR("pip may have a build that suits. Give it a new environment."));
        propose(
            judging->finding,
            action_install(known->name, new_environment_beside(&python_of(judging)->environment)));
        return;
    }
    advise(judging->finding, "%s",
           TR("Take another of conda's builds, or compile it here. This lists them:"));
    advise_command(judging->finding, IN_DISTRO, "%s",
                   command_to_paste(STRLIST("conda", "search", name)));
}

static const char *same_release(const ScannedPackage *package)
{
    return str_format("%s==%s", package->name, str_until(package->version, "+"));
}

static Recipe reinstalling(StrList words)
{
    Recipe recipe = recipe_of_requirements(words);
    recipe.pip_installs.items[0].reinstalls = true;
    recipe.pip_installs.items[0].skips_dependencies = true;
    return recipe;
}

/* `fix` does not do this: the index may hold a stranger's package of that name. */
static void advise_compiling(const Judging *judging)
{
    const ScannedPackage *package = judging->package;
    if (!package) {
        Constraints constraints = subject_constraints(judging->subject);
        advise(judging->finding, "%s",
               TR("Get a build that suits this machine from where it came, or compile it here."));
        if (constraints.newest_sm > 0)
            advise(judging->finding, TR("For CMake, the GPU is -DCMAKE_CUDA_ARCHITECTURES=%d."),
                   constraints.newest_sm);
    } else if (package->from_conda) {
        advise_other_conda_build(judging);
    } else {
        advise(judging->finding, "%s",
               TR("Get a build that suits this environment from where it came, or compile it here. "
                  "If it came from pip's index:"));
        Recipe recipe = reinstalling(STRLIST("--no-cache-dir", "--no-build-isolation",
                                             "--no-binary", package->name, same_release(package)));
        advise_packages(judging->subject, judging->finding, &recipe);
    }
}

static bool mends_by_descriptor(const Judging *judging, bool advises)
{
    const ScannedPackage *package = judging->package;
    if (judging->framework) {
        if (advises)
            advise_other_build(judging->subject, judging->finding, judging->framework);
        return true;
    }
    if (!package || package->from_conda || !known_package_of(package->name))
        return false;
    mend_by_build(
        judging->subject, judging->finding, advises,
        &(Package){.name = package->name, .version = package->version, .site = package->site});
    return true;
}

void mend_by_other_build(const Judging *judging, bool advises)
{
    if (!mends_by_descriptor(judging, advises) && advises)
        advise_compiling(judging);
}

void mend_by_reinstalling(const Judging *judging, bool advises)
{
    const ScannedPackage *package = judging->package;
    if (!package) {
        if (advises)
            advise(judging->finding, "%s", TR("Install it again."));
        if (advises && judging->framework)
            advise_build_elsewhere(judging->subject, judging->finding, judging->framework);
    } else if (!mends_by_descriptor(judging, advises) && advises) {
        advise(judging->finding, "%s", TR("Install it again."));
        Recipe recipe = reinstalling(STRLIST(same_release(package)));
        if (package->from_conda)
            advise_conda(judging, STRLIST("--force-reinstall", package->name));
        else
            advise_packages(judging->subject, judging->finding, &recipe);
    }
}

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

static void advise_for_framework(const Judging *judging)
{
    const Subject *subject = judging->subject;
    const GpuPackage *descriptor = judging->framework;
    const Environment *environment = &python_of(judging)->environment;
    const Framework *framework = python_framework(python_of(judging), descriptor);
    if (install_rule(descriptor, framework->version)->extra &&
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
    const PythonFacts *python = python_of(judging);
    const char *cuda = judging->code.cuda;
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

static void advise_toolkit(const Judging *judging, StrList names)
{
    const char *cuda = judging->code.cuda;
    Action install = action_install(
        str_empty(cuda) ? "cuda" : str_format("cuda=%lld", version_part(cuda, 0)), NULL);
    FOR_EACH (const char *, name, names) {
        const char *stem = cuda_library_of(*name)->stem;
        const char *major = str_behind(*name, ".so.");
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
        if (!pattern_matches(row->library, name) || is_from_conda(judging))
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
    FOR_EACH (const char *, name, names)
        if (cuda_library_of(*name))
            strlist_add(&of_cuda, *name);
    if (of_cuda.count == 0) {
        mend_system_library(judging, advises, names.items[0]);
        return;
    }
    if (advises)
        advise(judging->finding, "%s",
               TR("The CUDA version in nvidia-smi is only what the driver allows, and libraries of "
                  "another major do not serve, even through a link."));
    if ((!is_from_conda(judging) && mends_by_wheels(judging, advises, of_cuda)) || !advises)
        return;
    if (judging->framework)
        advise_for_framework(judging);
    else if (is_from_conda(judging))
        advise_conda_libraries(judging, of_cuda);
    else
        advise_toolkit(judging, of_cuda);
}

/* Returns the requirement by which PyTorch, or this framework, asks for the wheel with a library.
 */
static const char *pin_on_wheel(const Judging *judging, const char *library)
{
    const GpuPackage *owner = judging->framework ? judging->framework : descriptor_named("torch");
    const Package *package =
        package_find(python_of(judging)->packages, owner->distributions.items[0]);
    const char *wheel =
        str_empty(judging->code.cuda) ? NULL : nvidia_wheel_of(library, judging->code.cuda);
    StrList pins = package && wheel ? package->requirements : (StrList){0};
    FOR_EACH (const char *, text, pins) {
        Requirement pin = requirement_parse(*text);
        if (str_eq(pin.name, requirement_parse(wheel).name))
            return str_format("%s%s", pin.name, pin.specifier);
    }
    return wheel;
}

/* Another wheel may have overwritten its files, so the record's version proves nothing. */
static void mend_old_wheel(const Judging *judging, bool advises, const char *requirement)
{
    Recipe recipe = reinstalling(STRLIST(requirement));
    if (advises)
        advise(judging->finding, "%s", TR("Install the wheel that it was built with."));
    mend_by_packages(judging->subject, judging->finding, advises, recipe);
}

static void advise_newer_libstdcxx(const Judging *judging, const char *version)
{
    const char *requirement = "libstdcxx-ng";
    FOR_ROWS (CxxVersion, row, cxx_versions)
        if (texts_have(row->versions, version))
            requirement = str_format("libstdcxx-ng>=%s", row->gcc);
    advise(judging->finding, "%s", TR("Give the environment a newer libstdc++."));
    advise_conda(judging, STRLIST(requirement));
}

static bool is_put_first_by_user(const Library *library)
{
    const LibraryFile *winner = library_winner(library);
    return winner && library->files.count > 1 &&
           (winner->route == ROUTE_LIBRARY_PATH || winner->route == ROUTE_PRELOAD);
}

void mend_missing_symbol(const Judging *judging, bool advises, const MissingSymbol *missing)
{
    const Library *library = library_find(judging->code.libraries, missing->library);
    const LibraryFile *winner = library_winner(library);
    const PythonFacts *python = python_of(judging);
    bool is_in_environment = winner && package_is_of_environment(python, winner->path);
    bool is_condas = is_in_environment && python->environment.kind == ENV_CONDA &&
                     !str_contains(winner->target, "/site-packages/");
    bool is_of_cuda = cuda_library_of(missing->library);
    const char *wheel = is_of_cuda && is_in_environment && !is_condas
                            ? pin_on_wheel(judging, missing->library)
                            : NULL;
    if (is_put_first_by_user(library)) {
        mend_shadowed_library(judging, advises, library);
    } else if (winner && !is_in_environment && !str_empty(library->bundled.path)) {
        mend_unreachable_libraries(judging, advises, STRLIST(path_parent(library->bundled.path)));
    } else if (wheel) {
        mend_old_wheel(judging, advises, wheel);
    } else if (str_starts(missing->library, "libtorch")) {
        (judging->framework ? mend_by_reinstalling : mend_by_other_build)(judging, advises);
    } else if (!advises) {
        return;
    } else if (is_condas && str_starts(missing->library, "libstdc++")) {
        advise_newer_libstdcxx(judging, missing->version);
    } else if (is_condas && str_starts(missing->symbol, "iJIT_")) {
        advise(judging->finding, "%s", TR("Later releases of MKL have dropped that symbol."));
        advise_conda(judging, STRLIST("mkl<" LIKELY_FIRST_MKL_WITHOUT_JIT_EVENTS));
    } else if (is_of_cuda && winner && !is_in_environment) {
        advise(judging->finding, "%s", TR("That library is too old, or of another major."));
        advise_toolkit(judging, STRLIST(missing->library));
    } else if (judging->framework) {
        advise_build_elsewhere(judging->subject, judging->finding, judging->framework);
    } else {
        advise_compiling(judging);
    }
}
