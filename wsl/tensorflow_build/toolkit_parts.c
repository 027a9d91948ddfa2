/* Looks for the parts of a toolkit where TensorFlow's find_cuda_config.py does. */
#include "wsl/tensorflow_build/probe.h"

#include "shared/base/version.h"
#include "shared/compile/choices.h"
#include "shared/data/milestones.h"
#include "shared/os/files.h"
#include "shared/probe/toolkit_files.h"
#include "shared/tree/record.h"
#include "wsl/os/linux.h"

static bool has_header(const char *root, const char *name)
{
    StrList places = STRLIST("include", "include/cuda", "include/x86_64-linux-gnu",
                             "extras/CUPTI/include", "include/cuda/CUPTI");
    FOR_EACH (const char *, place, places)
        *place = path_join(*place, name);
    return first_existing(root, places);
}

static bool has_library(const char *root, const char *name)
{
    StrList places = STRLIST("lib64", "lib", "lib/x86_64-linux-gnu", "extras/CUPTI/lib64");
    FOR_EACH (const char *, place, places) {
        StrList files = {0};
        os_list_folder(path_join(root, *place), &files);
        FOR_EACH (const char *, file, files)
            if (str_starts(*file, name) && file_exists(path_join(path_join(root, *place), *file)))
                return true;
    }
    return false;
}

static void seek(BuildToolkit *toolkit, const char *name)
{
    /* conda keeps these in a folder of their own. */
    StrList roots = STRLIST(toolkit->root, path_join(toolkit->root, "targets/x86_64-linux"));
    /* Some of NVIDIA's packages put cuBLAS into the system's folders. */
    if (str_contains(name, "cublas") &&
        version_is_between(toolkit->version, FIRST_CUDA_WITH_OWN_CUBLAS,
                           LIKELY_LAST_CUDA_WITH_CUBLAS_IN_USR))
        strlist_add(&roots, "/usr");
    FOR_EACH (const char *, root, roots) {
        if (!(str_ends(name, ".h") ? has_header : has_library)(*root, name))
            continue;
        strlist_add_once(&toolkit->search_roots, *root);
        if (!str_starts(*root, toolkit->root))
            toolkit->moved_cublas = *root;
        return;
    }
    strlist_add(&toolkit->lacking, name);
}

static bool has_libdevice(const char *root)
{
    StrList places = STRLIST("nvvm/libdevice", "share/cuda", "lib/nvidia-cuda-toolkit/libdevice");
    FOR_EACH (const char *, place, places) {
        StrList files = folder_names(path_join(root, *place));
        FOR_EACH (const char *, file, files)
            if (str_starts(*file, "libdevice") && str_ends(*file, ".bc"))
                return true;
    }
    return false;
}

/* The toolkit's own, else a whole one outside every toolkit, else whatever part of one there is. */
static const char *add_on_root(const ToolkitFacts *toolkits, const AddOns *all,
                               const Toolkit *toolkit)
{
    const AddOn *best = NULL;
    int best_rank = 0;
    FOR_EACH (const AddOn, add_on, all->found) {
        bool is_own = str_eq(add_on->root, toolkit->root);
        bool is_foreign = add_on->in_environment || toolkit_at(toolkits, add_on->root) ||
                          (!str_empty(add_on->cuda_major) &&
                           !version_is_of(toolkit->version, add_on->cuda_major));
        bool is_whole = !str_empty(add_on->header_version) && !str_empty(add_on->library);
        int rank = is_own || !is_foreign ? 1 + is_own + 2 * is_whole : 0;
        best = rank > best_rank ? add_on : best;
        best_rank = rank > best_rank ? rank : best_rank;
    }
    return best ? best->root : NULL;
}

static BuildToolkit examine(const ToolkitFacts *toolkits, const Toolkit *chosen, const char *wanted)
{
    BuildToolkit toolkit = {.wanted = wanted};
    long long newest_gcc = toolkit_compiler_limits(chosen->root).newest_gcc;
    toolkit.root = chosen->root;
    toolkit.version = chosen->version;
    toolkit.newest_gcc = newest_gcc > 0 ? str_format("%lld", newest_gcc) : NULL;
    toolkit.search_roots = STRLIST(chosen->root);
    StrList parts =
        STRLIST("cuda.h", "libcudart.so", "cupti.h", "libcupti.so", "cublas_api.h", "libcublas.so",
                "cusolver_common.h", "libcusolver.so", "curand.h", "libcurand.so", "cufft.h",
                "libcufft.so", "cusparse.h", "libcusparse.so");
    FOR_EACH (const char *, part, parts)
        seek(&toolkit, *part);
    if (!has_libdevice(chosen->root))
        strlist_add(&toolkit.lacking, "nvvm/libdevice");
    toolkit.cudnn_root = add_on_root(toolkits, &toolkits->cudnn, chosen);
    toolkit.nccl_root = add_on_root(toolkits, &toolkits->nccl, chosen);
    return toolkit;
}

static size_t gaps_in(const ToolkitFacts *toolkits, const BuildToolkit *toolkit)
{
    const AddOn *nccl = add_on_at(&toolkits->nccl, toolkit->nccl_root);
    return toolkit->lacking.count + !toolkit->cudnn_root + (nccl && str_empty(nccl->header));
}

BuildToolkit probe_build_toolkit(const DistroFacts *distro, const char *wanted)
{
    const ToolkitFacts *toolkits = &distro->toolkits;
    const Toolkit *chosen =
        wanted ? toolkit_of_version(toolkits, wanted) : toolkit_in_use(toolkits);
    if (!chosen || distro->build.checkout.is_hermetic)
        return (BuildToolkit){.wanted = wanted};
    BuildToolkit best = examine(toolkits, chosen, wanted);
    /* What `install` has just added is not yet on this terminal's PATH. */
    FOR_EACH (const Toolkit, other, toolkits->found) {
        if (other == chosen || !str_eq(other->version, chosen->version) ||
            !record_exists(other->root))
            continue;
        BuildToolkit staging = examine(toolkits, other, wanted);
        best = gaps_in(toolkits, &staging) < gaps_in(toolkits, &best) ? staging : best;
    }
    return best;
}
