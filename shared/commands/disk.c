#include "shared/commands/disk.h"

#include "shared/cli/pass_on.h"
#include "shared/cli/route.h"
#include "shared/disk/show.h"
#include "shared/handshake/peer.h"
#include "shared/side.h"

ExitCode command_disk(const Invocation *invocation)
{
    SpaceSurvey survey = {0};
    Error error = side_survey_space(option_value(invocation, OPTION_DISTRO), &survey);
    if (error)
        return exit_with(error);
    if (has_option(invocation, OPTION_JSON))
        print_json(space_survey_to_json(&survey));
    else
        print_space_survey(&survey);
    return EXIT_DONE;
}

ExitCode command_disk_compact(const Invocation *invocation)
{
    if (side_is_windows)
        return side_command("disk compact")(invocation);
    const WindowsPeer *windows = side_windows_peer();
    if (!windows)
        return exit_with(error_refused(TR("This is plain Linux, which has no disk of WSL's.")));
    Invocation passed = *invocation;
    if (!has_option(invocation, OPTION_DISTRO))
        passed.values[OPTION_DISTRO] = STRLIST(side_name());
    /* Without a way to Windows, the words are shown for the user to type there. */
    if (!windows->obstacle())
        passed.command = command_named("compact-for-distro");
    return pass_on(invocation_words(&passed));
}
