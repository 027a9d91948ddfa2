#include "wsl/probe/own_toolkits.h"

#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "shared/tree/journalled.h"
#include "wsl/os/sudo.h"

StrList own_toolkit_folders(StrList variables)
{
    /* A command that Windows has started lacks the shell's variables until it takes them on. */
    const char *usual = state_folder_of(NULL, user_home());
    const char *chosen = state_folder_of(variable_in(variables, "XDG_STATE_HOME"), user_home());
    StrList folders = {0};
    if (chosen)
        add_journalled_trees(chosen, &folders);
    if (usual && !str_eq(usual, chosen))
        add_journalled_trees(usual, &folders);
    return folders;
}
