#include "shared/cli/cli.h"
#include "wsl/os/linux.h"

#include <signal.h>

int main(int argc, char **argv)
{
    /* If a caller left this ignored, the children's exit codes would be lost. */
    signal(SIGCHLD, SIG_DFL);
    remember_program_name(argc > 0 ? argv[0] : "");
    drop_callers_settings();
    StrList words = {0};
    for (int i = 1; i < argc; i++)
        strlist_add(&words, argv[i]);
    return (int)cli_main(words);
}
