/* The commands that only wslcuda.exe carries out. */
#include "shared/cli/cli.h"

const SideCommand side_commands[] = {
    {"backup", command_backup},
    {"restore", command_restore_image},
    {"disk compact", command_compact_on_windows},
    {"compact-for-distro", command_compact_on_windows},
    {"compact-now", command_compact_now},
    {"take-digest", command_take_digest},
    {"unpack-zip", command_unpack_zip},
    {0},
};
