#include "shared/frameworks/own_code.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/frameworks/python_text.h"
#include "shared/os/files.h"

void torch_version_parse(const char *text, Framework *torch)
{
    const char *cuda = python_assigned(text, "cuda");
    torch->version = str_or(python_string(python_assigned(text, "__version__")), torch->version);
    torch->for_rocm = python_string(python_assigned(text, "hip"));
    if (version_is_valid(python_string(cuda))) {
        torch->for_cuda = SEEN_YES;
        torch->cuda = version_major_minor(python_string(cuda));
    } else if (str_starts(cuda, "None")) {
        torch->for_cuda = SEEN_NO;
    }
}

static void read_build(const Package *record, Packages packages, Framework *torch)
{
    (void)record;
    (void)packages;
    if (torch->folder)
        torch_version_parse(file_text(path_join(torch->folder, "version.py")), torch);
}

/* conda-forge builds for other GPUs than PyTorch does, and says which. */
static StrList conda_targets(const char *root)
{
    const char *script = file_text(path_join(root, "etc/conda/activate.d/libtorch_activate.sh"));
    StrList targets =
        str_split(str_until(str_behind(script, "export CF_TORCH_CUDA_ARCH_LIST=\""), "\""), "; ");
    FOR_EACH (const char *, target, targets)
        *target = str_format(str_ends(*target, "+PTX") ? "compute_%d" : "sm_%d", sm_of(*target));
    return targets;
}

const OwnCode torch_code = {.read_build = read_build, .conda_targets = conda_targets};
