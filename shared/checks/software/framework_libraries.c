/* Whether a framework reaches its CUDA libraries, and the right ones. */
#include "shared/checks/software/package_advice.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/os/files.h"

static void offer_setting(Finding *finding, const char *name, const char *value)
{
    offer(finding, action_set_for_environment(name, value));
}

static void advise_setting(Finding *finding)
{
    if (finding->repairs.count == 0)
        advise(finding, "%s",
               TR("This Python has no activation that could hold a setting, and a global one "
                  "would break other programs. wslcuda install makes an environment."));
    advise_fix(finding);
}

static const char *environment_to_fill(const Subject *subject, const Framework *framework)
{
    const Environment *environment = &subject->distro->python.environment;
    return environment->kind == ENV_SYSTEM || framework->from_conda
               ? new_environment_beside(environment)
               : environment->root;
}

static void advise_to_get_libraries(const Subject *subject, Finding *finding,
                                    const GpuPackage *descriptor)
{
    const Framework *framework = python_framework(&subject->distro->python, descriptor);
    const char *release = version_major_minor(framework->version);
    advise(finding, "%s",
           TR("The CUDA version in nvidia-smi is only what the driver allows, and libraries of "
              "another major do not serve, even through a link."));
    if (install_rule(descriptor, framework->version)->extra &&
        offer_to_complete(subject, finding, descriptor, true))
        return;
    advise(finding, "%s", TR("Install the right ones for this environment."));
    propose(finding, action_install(str_format("%s=%s", descriptor->name, release),
                                    environment_to_fill(subject, framework)));
}

/* Where an unreachable library lies: in the environment, or in a toolkit. */
static const char *folder_at_hand(const Library *library)
{
    return str_empty(library->bundled.path) ? library->elsewhere
                                            : path_parent(library->bundled.path);
}

static void judge_missing(const Subject *subject, Finding *finding, const GpuPackage *descriptor)
{
    const PythonFacts *python = &subject->distro->python;
    const Framework *framework = python_framework(python, descriptor);
    const char *name = framework_text(subject, descriptor);
    StrList absent = {0};
    StrList unreachable = {0};
    StrList folders = {0};
    FOR_EACH (const Library, library, framework->libraries) {
        const char *folder = folder_at_hand(library);
        if (library_winner(library))
            continue;
        strlist_add(str_empty(folder) ? &absent : &unreachable, library->name);
        if (!str_empty(folder))
            strlist_add_once(&folders, folder);
    }
    if (absent.count + unreachable.count > 0 &&
        (python->activation_unclear || subject->distro->loader.cache_read != SEEN_YES ||
         !subject->distro->shell.known)) {
        skip(finding,
             TR("Whether %s reaches its libraries depends on settings that a look cannot follow. "
                "Activate the environment, and run wslcuda there."),
             name);
        return;
    }
    if (absent.count > 0 && fail(finding, TR("%s needs CUDA %s, and does not find %s."), name,
                                 framework->cuda, str_join(absent, ", ")))
        advise_to_get_libraries(subject, finding, descriptor);
    FOR_EACH (const char *, folder, folders)
        offer_setting(finding, "LD_LIBRARY_PATH", *folder);
    if (unreachable.count == 0 ||
        !fail(finding, TR("%s does not find %s, although they are installed."), name,
              str_join(unreachable, ", ")))
        return;
    advise(finding,
           TR("Put %s on the library path of this environment alone, then activate it again."),
           str_join(folders, ", "));
    advise_setting(finding);
}

static bool is_older(const LibraryFile *winner, const LibraryFile *bundled, const char *cuda)
{
    if (str_starts(path_name(winner->path), "libcudnn") ||
        str_starts(path_name(winner->path), "libnccl") || str_empty(winner->toolkit) ||
        version_length(cuda) < 2)
        return version_length(winner->version) > 1 && version_length(bundled->version) > 1 &&
               version_compare(version_major_minor(winner->version),
                               version_major_minor(bundled->version)) < 0;
    return version_compare(winner->toolkit, cuda) < 0;
}

static void judge_winner(const Subject *subject, Finding *finding, const GpuPackage *descriptor,
                         const Library *library)
{
    const char *name = framework_text(subject, descriptor);
    const LibraryFile *winner = library_winner(library);
    const LibraryFile *bundled = &library->bundled;
    if (winner->is_damaged || winner->is_stub) {
        if (fail(finding,
                 winner->is_stub ? TR("%s loads the stub %s, which does nothing.")
                                 : TR("%s stops at %s, which is no library: a link was probably "
                                      "copied as a file."),
                 name, library_file_text(winner)))
            advise_to_unshadow(finding, winner);
        offer_to_unshadow(finding, winner);
    } else if (!str_empty(bundled->path) && !str_eq(winner->target, bundled->target)) {
        const char *text = str_format(TR("%s loads %s in place of its own %s."), name,
                                      library_file_text(winner), bundled->path);
        /* An older nvJitLink is known to lack symbols. Of the others that is only likely. */
        if (!is_older(winner, bundled,
                      python_framework(&subject->distro->python, descriptor)->cuda)) {
            note(finding, "%s", text);
            return;
        }
        if (flag(finding, str_starts(library->name, "libnvJitLink") ? STATUS_FAIL : STATUS_WARN,
                 str_format(TR("%s That one is older."), text)))
            advise_to_unshadow(finding, winner);
        Action own_first =
            action_set_for_environment("LD_LIBRARY_PATH", path_parent(bundled->path));
        own_first.is_a_choice = true;
        offer(finding, own_first);
    }
}

static void judge_cudnn_version(const Subject *subject, Finding *finding,
                                const GpuPackage *descriptor)
{
    const Framework *framework = python_framework(&subject->distro->python, descriptor);
    const FrameworkBuild *build = framework_build(descriptor, framework->version, framework->cuda);
    const LibraryFile *cudnn = library_winner(
        library_find(framework->libraries, str_format("libcudnn.so.%s", framework->cudnn)));
    if (descriptor->pins_libraries || framework->from_conda || !build || !cudnn ||
        version_length(cudnn->version) < 2 || !version_is_of(build->cudnn, framework->cudnn) ||
        version_compare(cudnn->version, build->cudnn) >= 0)
        return;
    if (warn(finding,
             TR("%s is built with cuDNN %s and refuses an older one, but it loads %s from %s."),
             framework_text(subject, descriptor), build->cudnn, cudnn->version,
             library_file_text(cudnn)))
        advise(finding, TR("Install cuDNN %s, or a later one of the same major."), build->cudnn);
}

static void advise_on_libdevice(const Subject *subject, Finding *finding,
                                const Framework *framework)
{
    const char *found = framework->libdevice;
    if (str_empty(found)) {
        advise(finding, "%s", TR("Install the package that holds it."));
        const char *package = nvcc_package_for(framework->cuda);
        propose_packages(subject, finding, recipe_of_requirements(STRLIST(package)));
        return;
    }
    advise(finding, TR("Point XLA at the copy in %s, then activate the environment again."), found);
    advise_setting(finding);
}

/* XLA looks for nvvm/libdevice below a folder, while conda's old packages keep the file in lib. */
static void offer_libdevice(Finding *finding, const char *found)
{
    const char *root = path_parent(path_parent(found));
    bool needs_link = !str_ends(root, "/nvvm");
    size_t offered = finding->repairs.count;
    offer_setting(finding, "XLA_FLAGS",
                  str_format("--xla_gpu_cuda_data_dir=%s", needs_link ? root : path_parent(root)));
    /* The link alone would not be found. */
    if (needs_link && finding->repairs.count > offered)
        offer(finding, (Action){.kind = ACTION_LINK,
                                .link = {str_format("%s/nvvm/libdevice/%s", root, path_name(found)),
                                         found}});
}

static void judge_xla(const Subject *subject, Finding *finding, const GpuPackage *descriptor)
{
    const Framework *framework = python_framework(&subject->distro->python, descriptor);
    const char *name = framework_text(subject, descriptor);
    if (subject->distro->python.activation_unclear)
        return;
    if (framework->finds_libdevice == SEEN_NO && !str_empty(framework->libdevice))
        offer_libdevice(finding, framework->libdevice);
    if (framework->finds_ptxas == SEEN_NO && !str_empty(framework->ptxas))
        offer_setting(finding, "PATH", path_parent(framework->ptxas));
    if (framework->finds_libdevice == SEEN_NO &&
        !RELEASE_HAS(descriptor, framework->version, trains_with_xla))
        note(finding, "%s", TR("It does not find libdevice.10.bc, which it needs only for XLA."));
    else if (framework->finds_libdevice == SEEN_NO &&
             warn(finding,
                  TR("%s does not find libdevice.10.bc, so it lists the GPU and then fails in "
                     "training."),
                  name))
        advise_on_libdevice(subject, finding, framework);
    if (framework->finds_ptxas != SEEN_NO)
        return;
    if (!descriptor->compiles_kernels)
        note(finding, "%s",
             TR("It does not find ptxas, and leaves the compiling of kernels to the driver."));
    else if (warn(finding, TR("%s does not find ptxas, with which it compiles every kernel."),
                  name))
        advise(finding, TR("Put %s on PATH."),
               str_or(framework->ptxas, TR("the ptxas of a toolkit")));
}

void judge_framework_libraries(const Subject *subject, Finding *finding,
                               const GpuPackage *descriptor)
{
    const Framework *framework = python_framework(&subject->distro->python, descriptor);
    judge_missing(subject, finding, descriptor);
    FOR_EACH (const Library, library, framework->libraries)
        if (library_winner(library))
            judge_winner(subject, finding, descriptor, library);
    judge_cudnn_version(subject, finding, descriptor);
    judge_xla(subject, finding, descriptor);
    FOR_EACH (const Library, library, framework->libraries)
        if (!is_problem(finding->status) &&
            strlist_has(STRLIST("libcudart", "libcublas", "libcudnn", "libnccl"),
                        str_until(library->name, ".")))
            note_resolution(finding, library);
}
