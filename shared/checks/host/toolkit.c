/* CUDA for Windows itself. Nothing here fails, since WSL needs none of it. */
#include "shared/checks/checks.h"

#include "shared/base/version.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"
#include "shared/data/compilers.h"
#include "shared/plan/plan.h"

#include <string.h>

/* The paths are Windows', and this runs on either side. */
static const char *dll_named(StrList paths, const char *start)
{
    FOR_EACH (const char *, path, paths) {
        const char *name = strrchr(*path, '\\');
        if (str_starts(name ? name + 1 : *path, start))
            return *path;
    }
    return NULL;
}

static const char *visual_studio_text(long long msvc)
{
    const VisualStudioName *name = visual_studios;
    while (name[1].source && name[1].msvc <= msvc)
        name++;
    return str_format("Visual Studio %s (MSVC %lld.%02lld)", name->year, msvc / 100, msvc % 100);
}

static void judge_driver_and_gpu(const HostFacts *host, Finding *finding, const char *cuda)
{
    Constraints constraints = constraints_measured(host, NULL);
    if (!driver_runs(&constraints, cuda)) {
        warn(finding, TR("CUDA %s for Windows needs driver %s or later; this one is %s."), cuda,
             str_or(driver_minimum_for(cuda, true), TR("the current one")), constraints.driver);
        advise(finding, "%s", TR("Update the driver, or use an older toolkit."));
        advise_wslcuda(finding, ON_WINDOWS, "driver");
    } else if (!cuda_serves_gpus(&constraints, cuda)) {
        warn(finding, TR("CUDA %s for Windows cannot compile for compute capability %s."), cuda,
             capabilities_text(&constraints));
        advise(finding, "%s", TR("This names the toolkit that fits:"));
        advise_wslcuda(finding, ON_WINDOWS, "plan cuda --os windows");
    }
}

static void judge_visual_studio(const NativeFacts *native, Finding *finding)
{
    const NativeToolkit *toolkit = native->toolkits.items;
    const CudaRelease *release = cuda_release(toolkit->version);
    bool by_table = toolkit->newest_msvc == 0 && release;
    long long oldest = by_table ? release->oldest_msvc : toolkit->oldest_msvc;
    long long newest = by_table ? release->newest_msvc : toolkit->newest_msvc;
    StrList found = {0};
    FOR_EACH (const VisualStudio, compiler, native->compilers) {
        if (compiler->msvc >= oldest && compiler->msvc <= newest) {
            note(finding, TR("Its nvcc accepts %s in %s."), visual_studio_text(compiler->msvc),
                 compiler->folder);
            return;
        }
        strlist_add_once(&found, visual_studio_text(compiler->msvc));
    }
    if (found.count == 0)
        note(finding, "%s",
             TR("Visual Studio's C++ tools were not found. Only compiling needs them."));
    else if (newest == 0)
        note(finding, TR("Whether its nvcc accepts %s could not be read."), str_join(found, ", "));
    else if (warn(finding, TR("CUDA %s for Windows accepts up to %s, but there is only %s."),
                  toolkit->version, visual_studio_text(newest), str_join(found, ", ")))
        advise(finding,
               TR("Add an MSVC toolset from 14.%02lld to 14.%02lld in the Visual Studio Installer, "
                  "or use another toolkit."),
               oldest > MSVC_OF_FIRST_TOOLSET ? oldest % 100 : 0, newest % 100);
}

static void judge_cudnn(const NativeFacts *native, Finding *finding)
{
    const NativeToolkit *toolkit = native->toolkits.items;
    const char *version = toolkit->cudnn_header_version;
    const CudnnRange *range = cudnn_range(version);
    const char *dll =
        str_empty(version) ? "cudnn64_" : str_format("cudnn64_%lld.dll", version_part(version, 0));
    const char *on_path = dll_named(native->runtime_dlls, dll);
    const char *elsewhere = dll_named(native->cudnn_dlls, dll);
    if (range && cuda_release(toolkit->version) &&
        !version_is_between(toolkit->version, range->first_cuda, range->last_cuda)) {
        if (warn(finding, TR("cuDNN %s has no build for CUDA %s, in which it lies."), version,
                 toolkit->version))
            advise(finding, TR("Replace it with cuDNN %s for that CUDA."),
                   newest_cudnn_for(toolkit->version, 0));
    } else if (on_path) {
        note(finding, TR("cuDNN is %s."), on_path);
    } else if (elsewhere) {
        note(finding, TR("%s is not on PATH, so programs find it only if they bring their own."),
             elsewhere);
    } else if (!str_empty(version) &&
               warn(finding, TR("cuDNN %s has its headers in %s, but %s is missing."), version,
                    toolkit->root, dll)) {
        advise(finding, "%s",
               TR("Copy the bin folder of the same cuDNN into the toolkit as well."));
    }
}

static void judge_tensorflow_libraries(const NativeFacts *native, Finding *finding)
{
    const Framework *tensorflow = &native->tensorflow;
    StrList needed = STRLIST(windows_runtime_dll(tensorflow->cuda));
    if (!str_empty(tensorflow->cudnn))
        strlist_add(&needed, str_format("cudnn64_%s.dll", tensorflow->cudnn));
    StrList missing = {0};
    FOR_EACH (const char *, name, needed)
        if (!dll_named(native->runtime_dlls, *name))
            strlist_add(&missing, *name);
    if (missing.count == 0 ||
        !warn(finding, TR("TensorFlow %s on Windows needs CUDA %s, and does not find %s on PATH."),
              tensorflow->version, tensorflow->cuda, str_join(missing, ", ")))
        return;
    advise(finding, "%s", TR("This gives the versions and commands that it needs:"));
    advise_wslcuda(finding, ON_WINDOWS, "plan tensorflow=%s --os windows",
                   version_major_minor(tensorflow->version));
}

static bool is_too_new_for_windows(const Framework *tensorflow)
{
    return version_is_valid(tensorflow->version) &&
           !version_is_between(tensorflow->version, NULL, LAST_TENSORFLOW_FOR_WINDOWS);
}

static const char *too_new_text(const NativeFacts *native)
{
    return str_format(TR("TensorFlow %s in %s cannot use the GPU: " LAST_TENSORFLOW_FOR_WINDOWS
                         " was the last to do so on Windows itself."),
                      native->tensorflow.version, native->python_root);
}

static void judge_tensorflow(const NativeFacts *native, Finding *finding)
{
    const Framework *tensorflow = &native->tensorflow;
    if (is_too_new_for_windows(tensorflow)) {
        if (flag(finding, STATUS_WARN, too_new_text(native))) {
            advise(finding, "%s",
                   TR("Install it in WSL, or stay on " LAST_TENSORFLOW_FOR_WINDOWS "."));
            advise_wslcuda(finding, ON_EITHER_SIDE, "plan tensorflow --os wsl");
        }
    } else if (tensorflow->for_cuda == SEEN_YES && !str_empty(tensorflow->cuda)) {
        judge_tensorflow_libraries(native, finding);
    }
    if (native->avx == SEEN_NO &&
        version_compare(tensorflow->version, LIKELY_FIRST_TENSORFLOW_WITH_AVX) >= 0) {
        if (warn(finding,
                 TR("This processor has neither AVX nor AVX2, so TensorFlow %s does not load."),
                 tensorflow->version))
            advise(finding, "%s",
                   TR("Use TensorFlow " LIKELY_LAST_TENSORFLOW_WITHOUT_AVX
                      ", or build it from source."));
    } else if (native->avx2 != SEEN_UNKNOWN) {
        note(finding, "%s",
             native->avx2 == SEEN_YES ? TR("The processor has AVX2.")
                                      : TR("The processor lacks AVX2: do not use a wheel that was "
                                           "built for it, or /arch:AVX2."));
    }
}

void check_host_toolkit(const Subject *subject, Finding *finding)
{
    const NativeFacts *native = &subject->host->native;
    if (native->toolkits.count == 0) {
        if (native->searched)
            skip(finding, "%s",
                 TR("Windows has no CUDA toolkit of its own, and WSL needs none there."));
        if (is_too_new_for_windows(&native->tensorflow))
            note(finding, "%s", too_new_text(native));
        return;
    }
    const NativeToolkit *used = native->toolkits.items;
    StrList all = {0};
    FOR_EACH (const NativeToolkit, toolkit, native->toolkits)
        strlist_add(&all,
                    str_format(TR("CUDA %s in %s"), str_or(toolkit->version, "?"), toolkit->root));
    pass(finding, "%s.", str_join(all, "; "));
    if (!str_empty(used->version) && !has_failed(subject, "host.driver"))
        judge_driver_and_gpu(subject->host, finding, used->version);
    judge_tensorflow(native, finding);
    judge_visual_studio(native, finding);
    judge_cudnn(native, finding);
    if (!str_empty(native->nvcc) && !str_empty(native->cuda_path) &&
        !str_eq_nocase(str_join(str_split(native->cuda_path, "\\/"), "\\"),
                       str_join(str_split(used->root, "\\/"), "\\")) &&
        warn(finding, TR("CUDA_PATH is %s, but the nvcc on PATH is %s."), native->cuda_path,
             native->nvcc))
        advise(finding, "%s",
               TR("Make both name one toolkit, under \"Edit the system environment variables\"."));
}
