#include "shared/commands/install.h"

ExitCode install_packages(InstallRun *run)
{
    (void)run;
    return exit_with(error_refused(TR("This step is one of a distro's.")));
}

void tell_how_to_activate(const char *root)
{
    (void)root;
}
