/* CUDA for Windows itself. WSL needs none of it, so it fails only with --os windows. */
#include "shared/checks/checks.h"

#include "shared/base/quote.h"
#include "shared/base/version.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"
#include "shared/compat/visual_studio.h"
#include "shared/os/files.h"
#include "shared/plan/plan.h"

static const char *dll_named(StrList paths, const char *start)
{
    FOR_EACH (const char *, path, paths)
        if (str_starts(path_name(*path), start))
            return *path;
    return NULL;
}

static void judge_driver_and_gpu(const Subject *subject, Finding *finding, const char *cuda)
{
    Constraints constraints = constraints_measured(subject->host, NULL);
    bool is_target = facts_are_of_windows(subject->facts);
    bool is_certain = false;
    if (!driver_runs(&constraints, cuda)) {
        is_certain = cuda_is_beyond_driver(&constraints, cuda);
        flag(finding, is_target && is_certain ? STATUS_FAIL : STATUS_WARN,
             str_format(TR("CUDA %s for Windows needs driver %s or later; this one is %s."), cuda,
                        str_or(driver_minimum_for(cuda, true), TR("the current one")),
                        constraints.driver));
        advise(finding, "%s", TR("Update the driver, or use an older toolkit."));
        advise_wslcuda(finding, ON_WINDOWS, "driver");
    } else if (!cuda_serves_gpus(&constraints, cuda)) {
        is_certain = cuda_code_for(cuda_release(cuda), constraints.newest_sm) == CODE_NONE;
        flag(finding, is_target && is_certain ? STATUS_FAIL : STATUS_WARN,
             str_format(TR("CUDA %s for Windows cannot compile for compute capability %s."), cuda,
                        capabilities_text(&constraints)));
        advise(finding, "%s", TR("This names the toolkit that fits:"));
        advise_wslcuda(finding, ON_WINDOWS, "plan cuda --os windows");
    }
    if (is_target && is_certain)
        rate(finding, TR("programs built with nvcc"), STATUS_FAIL);
}

static void judge_visual_studio(const NativeFacts *native, Finding *finding)
{
    const NativeToolkit *toolkit = native->toolkits.items;
    const CudaRelease *release = cuda_release(toolkit->version);
    MsvcRange range =
        msvc_range(toolkit->version, (MsvcRange){toolkit->oldest_msvc, toolkit->newest_msvc});
    StrList found = {0};
    FOR_EACH (const VisualStudio, compiler, native->compilers) {
        if (range.newest > 0 && msvc_range_allows(range, compiler->msvc)) {
            note(finding, TR("Its nvcc accepts %s in %s."), visual_studio_text(compiler->msvc),
                 compiler->folder);
            return;
        }
        strlist_add_once(&found, visual_studio_text(compiler->msvc));
    }
    const char *cuda = toolkit->version;
    if (found.count == 0) {
        note(finding, "%s",
             TR("Visual Studio's C++ tools were not found. Only compiling needs them."));
        if (!str_empty(cuda))
            note(finding, TR("This installs %s: %s"), visual_studio_wanted(cuda),
                 visual_studio_command(cuda));
    } else if (range.newest == 0) {
        note(finding, TR("Whether its nvcc accepts %s could not be read."), str_join(found, ", "));
    } else if (warn(finding, TR("CUDA %s for Windows accepts up to %s, but there is only %s."),
                    cuda, visual_studio_text(range.newest), str_join(found, ", "))) {
        advise(finding,
               TR("Add an MSVC toolset from 14.%02lld to 14.%02lld in the Visual Studio Installer, "
                  "or use another toolkit."),
               range.oldest > MSVC_OF_FIRST_TOOLSET ? range.oldest % 100 : 0, range.newest % 100);
        if (release && release->newest_msvc > 0) {
            advise(finding, TR("Or install %s beside it:"), visual_studio_wanted(cuda));
            advise_command(finding, ON_WINDOWS, "%s", visual_studio_command(cuda));
        }
    }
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
}

static void judge_processor(const NativeFacts *native, const Framework *tensorflow,
                            Finding *finding)
{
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

static void judge_zlib(const NativeFacts *native, Finding *finding)
{
    if (cudnn_needs_zlibwapi(native->cudnn_version) &&
        !dll_named(native->runtime_dlls, ZLIB_OF_CUDNN) &&
        warn(
            finding,
            TR("cuDNN %s needs " ZLIB_OF_CUDNN ", which does not come with it and is not on PATH."),
            native->cudnn_version)) {
        advise(finding, "%s", TR("A later cuDNN of the same major has it built in."));
        advise_wslcuda(finding, ON_WINDOWS, "install cudnn=%lld --os windows",
                       version_part(native->cudnn_version, 0));
    }
}

static bool is_same_folder(const char *a, const char *b)
{
    const char *rest = path_relative(a, b);
    return rest && !*rest;
}

static void advise_to_use(Finding *finding, const NativeToolkit *toolkit)
{
    advise_wslcuda(
        finding, ON_WINDOWS, "use %s --os windows",
        quote_powershell(str_format("cuda=%s", str_or(toolkit->version, toolkit->root))));
}

/* Whether the terminal leads to the toolkit, and to its DLLs. */
static void judge_selection(const NativeFacts *native, Finding *finding)
{
    const NativeToolkit *used = native->toolkits.items;
    bool is_named = is_same_folder(used->root, native->cuda_path);
    const char *runtime = str_empty(used->version) ? NULL : windows_runtime_dll(used->version);
    if (!str_empty(native->new_cuda_path) &&
        !is_same_folder(native->new_cuda_path, native->cuda_path)) {
        note(finding, TR("A new terminal has another CUDA_PATH than this one: %s."),
             native->new_cuda_path);
    } else if (str_empty(native->nvcc) && !is_named) {
        note(finding, "%s",
             TR("Neither PATH nor CUDA_PATH leads to a toolkit. wslcuda use --os windows selects "
                "one."));
    } else if (runtime && used->has_runtime && !dll_named(native->runtime_dlls, runtime) &&
               warn(
                   finding,
                   TR("%s of CUDA %s is not on PATH, so programs that need its DLLs do not start."),
                   runtime, used->version)) {
        advise(finding, "%s",
               TR("Put the toolkit's bin\\x64 and bin on PATH, then open a new terminal."));
        advise_to_use(finding, used);
    }
}

static void judge_cuda_path(const Subject *subject, Finding *finding)
{
    const NativeFacts *native = &subject->host->native;
    if (str_empty(native->nvcc) || str_empty(native->cuda_path) ||
        is_same_folder(native->toolkits.items->root, native->cuda_path))
        return;
    if (warn(finding, TR("CUDA_PATH is %s, but the nvcc on PATH is %s."), native->cuda_path,
             native->nvcc))
        advise(finding, "%s",
               TR("Make both name one toolkit, under \"Edit the system environment variables\"."));
}

static void judge_toolkits(const Subject *subject, Finding *finding)
{
    const NativeFacts *native = &subject->host->native;
    const NativeToolkit *used = native->toolkits.items;
    StrList all = {0};
    FOR_EACH (const NativeToolkit, toolkit, native->toolkits) {
        const char *text =
            str_format(TR("CUDA %s in %s"), str_or(toolkit->version, "?"), toolkit->root);
        const char *cudnn =
            str_or(toolkit->cudnn_header_version, toolkit == used ? native->cudnn_version : NULL);
        strlist_add(&all,
                    str_empty(cudnn) ? text : str_format(TR("%s, with cuDNN %s"), text, cudnn));
    }
    pass(finding, "%s.", str_join(all, "; "));
    if (!str_empty(used->version) && !has_failed(subject, "host.driver"))
        judge_driver_and_gpu(subject, finding, used->version);
    if (!facts_are_of_windows(subject->facts)) {
        judge_tensorflow(native, finding);
        judge_processor(native, &native->tensorflow, finding);
    }
    if (!used->lacks_nvcc)
        judge_visual_studio(native, finding);
    judge_cudnn(native, finding);
    judge_cuda_path(subject, finding);
}

/* A terminal that was open during an uninstall keeps the old value, which is no fault. */
static void judge_gone_cuda_path(const NativeFacts *native, Finding *finding)
{
    if (!native->cuda_path_is_gone || !is_same_folder(native->new_cuda_path, native->cuda_path) ||
        !warn(finding, TR("CUDA_PATH is %s, which is not there."), native->cuda_path))
        return;
    advise(finding, "%s", TR("Remove that variable, or make it name a toolkit:"));
    if (native->toolkits.count > 0)
        advise_to_use(finding, native->toolkits.items);
    else
        advise_wslcuda(finding, ON_WINDOWS, "install cuda --os windows");
}

/* A virus scanner or a clean-up can take them. */
static void judge_lost_programs(const NativeToolkit *used, Finding *finding)
{
    if (used->lost_programs.count == 0 ||
        !warn(finding, TR("CUDA %s in %s has lost %s."), used->version, used->root,
              str_join(used->lost_programs, ", ")))
        return;
    advise(finding, "%s", TR("This brings the files back:"));
    advise_wslcuda(finding, ON_WINDOWS, "install cuda=%s --prefix %s --os windows",
                   version_major_minor(used->version), quote_powershell(used->root));
}

/* Its packages have their own checks. */
static void judge_as_target(const Subject *subject, Finding *finding)
{
    const NativeFacts *native = &subject->host->native;
    const PythonFacts *python = &subject->facts->distros.items->facts.python;
    if (native->toolkits.count == 0) {
        pass(finding, "%s",
             TR("None. PyTorch needs none, and python.packages tells if another package does."));
    } else {
        judge_toolkits(subject, finding);
        judge_lost_programs(native->toolkits.items, finding);
        judge_selection(native, finding);
    }
    judge_gone_cuda_path(native, finding);
    judge_zlib(native, finding);
    judge_processor(native, python_framework(python, descriptor_named("tensorflow")), finding);
}

void check_host_toolkit(const Subject *subject, Finding *finding)
{
    const NativeFacts *native = &subject->host->native;
    if (facts_are_of_windows(subject->facts)) {
        if (native->searched)
            judge_as_target(subject, finding);
    } else if (native->toolkits.count > 0) {
        judge_toolkits(subject, finding);
    } else {
        if (native->searched)
            skip(finding, "%s",
                 TR("Windows has no CUDA toolkit of its own, and WSL needs none there."));
        if (is_too_new_for_windows(&native->tensorflow))
            note(finding, "%s", too_new_text(native));
    }
}
