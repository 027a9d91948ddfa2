#include "shared/checks/checks.h"

#include "shared/data/milestones.h"

void check_host_windows(const Subject *subject, Finding *finding)
{
    long long build = subject->host->windows_build;
    if (build <= 0) {
        skip(finding, "%s", TR("The Windows build number could not be read."));
    } else if (build >= FIRST_WINDOWS_BUILD_WITH_GPU || facts_are_of_windows(subject->facts)) {
        pass(finding, TR("Windows %d, build %lld."), build >= FIRST_WINDOWS_11_BUILD ? 11 : 10,
             build);
    } else {
        fail(finding, TR("Windows build %lld is too old: WSL gets the GPU from build %d."), build,
             FIRST_WINDOWS_BUILD_WITH_GPU);
        advise(finding, "%s",
               TR("Update to Windows 10 21H2 or later, or to Windows 11. A newer driver alone does "
                  "not help."));
        advise_command(finding, ON_WINDOWS, "start ms-settings:windowsupdate");
    }
}
