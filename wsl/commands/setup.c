#include "shared/cli/cli.h"

#include "shared/side.h"
#include "shared/steps/verdict.h"
#include "wsl/change/companion.h"
#include "wsl/change/shell_settings.h"
#include "wsl/probe/probes.h"

#include <unistd.h>

ExitCode command_setup(const Invocation *invocation)
{
    RunOptions options = invocation_run_options(invocation);
    DistroFacts distro = {.platform = probe_platform()};
    probe_system(&distro);
    if (sudo_user())
        return exit_with(error_refused(TR("Run it without sudo, so that the files are yours.")));
    if (geteuid() == 0 && distro.platform != PLATFORM_LINUX && str_empty(distro.first_user))
        print_wrapped(0,
                      str_format(TR("%s has only root so far. Once it has a user, run this again."),
                                 side_name()));
    StrList settings = STRLIST(companion_path_setting());
    ChangeSet change_set = {.command = invocation_text(invocation),
                            .goal = shell_settings_goal(NULL, settings)};
    Error error = runner_begin(&options);
    if (!error) {
        companion_plan(&change_set.steps);
        StrList notes = {0};
        error = shell_settings_for_user(&change_set.steps, login_shell(), settings, &notes);
        print_notes(notes);
    }
    ExitCode code = error ? exit_with(error) : runner_run(&change_set, &options);
    if (code == EXIT_DONE && !options.dry_run && !verdict_is_stage())
        print_wrapped(0, TR("Open a new terminal to use it."));
    return code;
}
