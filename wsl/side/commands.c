/* The commands that only the companion carries out. */
#include "shared/cli/cli.h"

const SideCommand side_commands[] = {
    {"run", command_run},
    {"build", command_build},
    {"save", command_save},
    {"cache move", command_cache_move},
    {"setup", command_setup},
    {"from-windows", command_from_windows},
    {"restore-here", command_restore_here},
    {"restore-system", command_restore_system},
    {"is-on-path", command_is_on_path},
    {"copy-downloads", command_cache_transfer},
    {"drop-copied-downloads", command_cache_transfer},
    {"apply-step", command_apply_step},
    {0},
};
