#include "shared/commands/config_target.h"

#include "shared/handshake/peer.h"
#include "shared/os/files.h"
#include "shared/side.h"
#include "shared/steps/restart.h"

bool config_belongs_to_windows(const Invocation *invocation)
{
    return !has_option(invocation, OPTION_FILE) && side_windows_peer();
}

ExitCode config_find_target(const Invocation *invocation, ConfigTarget *target)
{
    const char *file = option_value(invocation, OPTION_FILE);
    const char *live = side_wslconfig_path();
    if (!file && !live)
        return exit_with(side_is_windows ? TR("Windows did not tell where your profile folder is.")
                                         : TR("This is plain Linux, which has no .wslconfig. To "
                                              "work on a copy, add --file PATH."));
    const char *path = file ? os_absolute_path(file) : live;
    *target = (ConfigTarget){path, conf_dialect_of(path_name(path)), is_live_wslconfig(path)};
    if (has_option(invocation, OPTION_RESTART) && !target->is_live)
        return exit_with(error_refused(
            TR("--restart is for the .wslconfig that WSL reads. Leave out --file or --restart.")));
    return EXIT_DONE;
}
