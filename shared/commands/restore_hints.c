/* What is left to build on, for a user who has no profile. */
#include "shared/cli/cli.h"

#include "shared/cli/pass_on.h"
#include "shared/commands/findings.h"
#include "shared/os/files.h"
#include "shared/recovery/disks.h"

static bool is_useful_download(const char *name)
{
    return str_ends(name, ".whl") || (str_starts(name, "cuda_") && str_ends(name, ".run")) ||
           ((str_starts(name, "cudnn") || str_starts(name, "nccl")) &&
            (str_ends(name, "xz") || str_ends(name, "gz")));
}

static void tell_of_windows(const HostFacts *host)
{
    const char *downloads = path_join(path_parent(host->wslconfig.path), "Downloads");

    print("%s\n", TR("This has survived:"));
    if (*host_driver_version(host))
        print(TR("  The driver, %s\n"), host_driver_version(host));
    if (host->wslconfig.present == SEEN_YES)
        print("  %s\n", host->wslconfig.path);
    StrList disks = find_stray_disks(host->distros, (StrList){0});
    FOR_EACH (const char *, disk, disks)
        print(TR("  A disk that no distro uses: %s\n    It may hold your files. Copy it, then: "
                 "wsl --import-in-place NAME COPY\n"),
              *disk);
    StrList names = folder_names(downloads);
    FOR_EACH (const char *, name, names)
        if (is_useful_download(str_lower(*name)))
            print(str_ends(*name, ".whl") ? TR("  %s, for pip\n")
                                          : TR("  %s, for wslcuda install --from\n"),
                  path_join(downloads, *name));
}

ExitCode print_restore_hints(const Facts *facts)
{
    if (!side_is_windows && facts->host_contact.freshness == FACTS_LIVE)
        return pass_on(STRLIST("restore"));
    if (side_is_windows)
        tell_of_windows(&facts->host);
    return exit_with(TR("There is no profile to restore. To set up afresh: "
                        "wslcuda install torch, or wslcuda install cuda cudnn"));
}
