/* The one file that --from takes on Windows: cuDNN's zip. */
#include "shared/install/own_side.h"

Error side_identify_file(const char *name, const char *start, const char *fallback, OwnFile *file)
{
    if (str_starts(start, "MZ"))
        return TR("It is a setup program, which needs an administrator. Download cuDNN's zip.");
    if (!str_starts(start, "PK") || str_contains(name, "arm64") || str_contains(name, "linux"))
        return TR("It is no zip for Windows x86_64.");
    if (!str_contains(name, "cudnn") && !str_eq(fallback, "cudnn"))
        return TR(
            "On Windows itself --from takes only cuDNN. If it holds that, name cudnn as well.");
    file->archive.name = "cudnn";
    file->archive.version = version_behind(name, STRLIST("-x64-v", "x86_64-"));
    file->cuda = version_behind(name, STRLIST("_cuda", "cudnn-"));
    return NULL;
}
