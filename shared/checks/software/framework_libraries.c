/* What a framework asks of cuDNN, and the files that XLA needs. */
#include "shared/checks/software/remedies.h"

#include "shared/base/version.h"
#include "shared/checks/software/package_advice.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/compat/toolkit.h"
#include "shared/os/files.h"

static void offer_setting(Finding *finding, const char *name, const char *value)
{
    offer(finding, action_set_for_environment(name, value));
}

static void judge_cudnn_version(const Subject *subject, Finding *finding,
                                const GpuPackage *descriptor)
{
    const Framework *framework = python_framework(&subject->distro->python, descriptor);
    const FrameworkBuild *build = framework_build(descriptor, framework->version, framework->cuda);
    const LibraryFile *cudnn = NULL;
    FOR_EACH (const Library, library, framework->libraries)
        if (!str_empty(framework->cudnn) && str_eq(cudnn_major_of(library->name), framework->cudnn))
            cudnn = library_winner(library);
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
    judge_cudnn_version(subject, finding, descriptor);
    judge_xla(subject, finding, descriptor);
    FOR_EACH (const Library, library, framework->libraries)
        if (!is_problem(finding->status) &&
            strlist_has(STRLIST("libcudart", "libcublas", "libcudnn", "libnccl", "cudart64",
                                "cublas64", "cudnn64"),
                        str_until(library->name, is_dll_name(library->name) ? "_" : ".")))
            note_resolution(finding, library);
}
