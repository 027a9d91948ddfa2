#include "shared/frameworks/own_code.h"

#include "shared/base/version.h"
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

const OwnCode torch_code = {.read_build = read_build};
