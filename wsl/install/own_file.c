/* The files that --from takes on Linux. */
#include "shared/install/own_side.h"

#include "shared/tree/tree.h"

static Error refuse_other_kinds(const char *name, const char *start)
{
    if (str_starts(start, "PK") || str_starts(start, "MZ"))
        return TR("It is for Windows. Download the one for Linux x86_64.");
    if (str_starts(start, "!<arch>") || str_ends(name, ".rpm"))
        return TR("It is a package for apt or rpm. Download the tar archive or the runfile.");
    if (str_contains(name, "sbsa") || str_contains(name, "aarch64") || str_contains(name, "ppc64"))
        return TR("It is for another processor. Download the one for Linux x86_64.");
    if (str_starts(name, "nvidia-linux"))
        return TR("It is the Linux driver, which wslcuda never installs.");
    return NULL;
}

Error side_identify_file(const char *name, const char *start, const char *fallback, OwnFile *file)
{
    Archive *archive = &file->archive;
    Error error = refuse_other_kinds(name, start);
    if (error)
        return error;
    if (str_starts(start, "#!")) {
        archive->name = RUNFILE_PART;
        archive->version = version_behind(name, STRLIST("cuda_"));
        return archive->version || str_eq(fallback, "cuda")
                   ? NULL
                   : TR("If it is NVIDIA's runfile, name its version too, as in cuda=10.1.");
    }
    if (!str_starts(start, "\xFD"
                           "7zXZ") &&
        !str_starts(start, "\x1F\x8B"))
        return TR("It is neither a runfile nor a tar archive packed with xz or gzip.");
    archive->name = str_contains(name, "cudnn") ? "cudnn" : fallback;
    if (str_contains(name, "nccl"))
        archive->name = "nccl";
    archive->version = version_behind(name, STRLIST("-x64-v", "nccl_", "x86_64-"));
    file->cuda = version_behind(name, STRLIST("_cuda", "+cuda", "cudnn-"));
    return archive->name && !str_eq(archive->name, "cuda")
               ? NULL
               : TR("Its name does not tell what it holds. Name cudnn or nccl as well.");
}
