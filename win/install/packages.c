#include "shared/commands/install.h"

#include "shared/install/compiling.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/python/environment.h"
#include "shared/tools/tools.h"

/* Each package that needs a compiler is marked as Linux's alone, so no plan has one. */
Error plan_compilers(InstallRequest *request, const Environment *existing, VersionPlan *plan,
                     Steps *steps)
{
    (void)request, (void)existing, (void)plan, (void)steps;
    return NULL;
}

void tell_how_to_activate(const char *root)
{
    Environment environment = environment_at(root);
    if (environment.kind == ENV_CONDA) {
        print(TR("To use it, in PowerShell: %s\n"), command_for_powershell(conda_activation(root)));
        return;
    }
    print(TR("To use it, in PowerShell: %s\n"),
          command_for_powershell(STRLIST(path_join(root, "Scripts/Activate.ps1"))));
    /* A fresh Windows runs no scripts. */
    print(TR("Where scripts are disabled, its Python works as well without that: %s\n"),
          command_for_powershell(STRLIST(path_join(root, "Scripts/python.exe"))));
}
