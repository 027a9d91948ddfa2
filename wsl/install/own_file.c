#include "wsl/install/own_file.h"

#include "shared/base/version.h"
#include "shared/data/milestones.h"
#include "shared/os/files.h"
#include "shared/tools/tools.h"
#include "shared/tree/tree.h"
#include "wsl/os/linux.h"

#include <string.h>
#include <unistd.h>

/* Returns the dotted number that follows the first of the marks, or NULL. */
static const char *version_behind(const char *name, StrList marks)
{
    FOR_EACH (const char *, mark, marks) {
        const char *text = str_behind(name, *mark);
        if (version_is_valid(text))
            return str_join(str_split(mem_copy(text, strspn(text, "0123456789.")), "."), ".");
    }
    return NULL;
}

static Error refuse_other_kinds(const char *name, const char *start)
{
    if (*str_trim(start) == '<')
        return TR(
            "It is a web page. NVIDIA's site sends one in place of the file until you log in.");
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

static Error identify(const char *name, const char *start, const char *fallback, OwnFile *file)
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

Error own_file_identify(const char *path, const char *fallback, OwnFile *file)
{
    Bytes start;
    OsFileInfo info;
    OsResult result = os_read_past(path, 0, &start);
    if (result.code || (result = os_file_info(path, &info)).code)
        return cannot_read(path, result);
    *file = (OwnFile){.archive = {.file = path, .size = info.size}};
    Error error = identify(str_lower(path_name(path)), str_or(start.data, ""), fallback, file);
    return error ? str_format(TR("%s cannot be used. %s"), path, error) : NULL;
}

Error runfile_install(const Archive *runfile, const char *part)
{
    const char *work = path_parent(path_parent(part));
    StrList argv = STRLIST("sh", runfile->file, "--silent", "--toolkit", "--override",
                           str_format("--toolkitpath=%s", part), str_format("--tmpdir=%s", work));
    /* Else some libraries would go to /usr. */
    if (version_compare(runfile->version, FIRST_CUDA_WITH_OWN_CUBLAS) >= 0)
        strlist_extend(&argv, STRLIST(str_format("--defaultroot=%s", part), "--no-man-page"));
    const char *default_before = os_link_target(DEFAULT_TOOLKIT);
    Error error = run_tool(argv, (StrList){0});
    /* As root it also makes itself the default, under a name that is about to go. */
    if (str_starts(os_link_target(DEFAULT_TOOLKIT), part) && unlink(DEFAULT_TOOLKIT) == 0 &&
        default_before && symlink(default_before, DEFAULT_TOOLKIT) != 0)
        return str_format(
            TR("The runfile has changed the link " DEFAULT_TOOLKIT ", which led to %s."),
            default_before);
    return error
               ? str_format(TR("%s Its log is /tmp/cuda-installer.log or /tmp/cuda_install_*.log."),
                            error)
               : NULL;
}

Error own_file_check(const Archive *archive, const char *part)
{
    const char *name = archive->name;
    bool is_right = str_eq(name, RUNFILE_PART)
                        ? file_exists(path_join(part, "bin/nvcc"))
                        : first_existing(part, STRLIST(str_format("include/%s.h", name))) &&
                              first_existing(part, STRLIST("lib", "lib64"));
    return is_right ? NULL
                    : str_format(TR("%s does not hold %s."), archive->file,
                                 str_eq(name, RUNFILE_PART) ? TR("a CUDA toolkit") : name);
}
