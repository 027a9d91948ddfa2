/* The commands that only wslcuda.exe carries out. */
#include "shared/cli/cli.h"

const SideCommand side_commands[] = {
    {"backup", command_backup},
    {"restore", command_restore_image},
    {0},
};
