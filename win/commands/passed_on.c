/* The commands that only a distro can carry out. Windows passes them on. */
#include "shared/cli/cli.h"

#include "shared/cli/pass_on.h"
#include "shared/os/files.h"
#include "win/probe/probes.h"

static ExitCode pass(const Invocation *invocation, CommandFunction *how)
{
    const char *environment = option_value(invocation, OPTION_ENV);
    if (!is_windows_environment(environment))
        return how(invocation);
    return exit_with(EXIT_REFUSED, str_format(TR("%s is an environment of Windows itself, which "
                                                 "wslcuda only looks at, with status --env."),
                                              environment));
}

ExitCode command_verify(const Invocation *invocation)
{
    return pass(invocation, pass_to_distro);
}

ExitCode command_install(const Invocation *invocation)
{
    return pass(invocation, pass_change_to_distro);
}

ExitCode command_use(const Invocation *invocation)
{
    return pass(invocation, pass_change_to_distro);
}

/* In the distro the command starts in the home, so the current folder is named. */
static Invocation from_here(const Invocation *invocation, OptionId folder)
{
    Invocation named = *invocation;
    named.values[folder] = STRLIST(str_or(option_value(invocation, folder), "."));
    return named;
}

ExitCode command_build(const Invocation *invocation)
{
    Invocation named = from_here(invocation, OPTION_SOURCE);
    return pass(&named,
                has_option(invocation, OPTION_CHECK) ? pass_to_distro : pass_change_to_distro);
}

ExitCode command_run(const Invocation *invocation)
{
    Invocation named = from_here(invocation, OPTION_CD);
    return pass(&named, pass_to_distro);
}

ExitCode command_setup(const Invocation *invocation)
{
    return pass_change_to_distro(invocation);
}

ExitCode command_save_here(const Invocation *invocation)
{
    return pass(invocation, pass_to_distro);
}

ExitCode command_restore_here(const Invocation *invocation)
{
    return pass_change_to_distro(invocation);
}

ExitCode command_cache_list(const Invocation *invocation)
{
    return pass_to_distro(invocation);
}

ExitCode command_cache_clean(const Invocation *invocation)
{
    return pass_to_distro(invocation);
}

ExitCode command_cache_move(const Invocation *invocation)
{
    /* The folder need not exist yet, and a relative one is meant from here. */
    Invocation absolute = *invocation;
    const char *folder = invocation->operands.items[0];
    absolute.operands =
        STRLIST(*folder == '/' || *folder == '~' ? folder : os_absolute_path(folder));
    return pass_change_to_distro(&absolute);
}

ExitCode command_from_windows(const Invocation *invocation)
{
    return exit_with(EXIT_REFUSED,
                     str_format(TR("Only the companion knows \"%s\"."), invocation->command->name));
}

ExitCode command_run_kernel(const Invocation *invocation)
{
    return command_from_windows(invocation);
}

ExitCode command_cache_transfer(const Invocation *invocation)
{
    return command_from_windows(invocation);
}

ExitCode command_apply_step(const Invocation *invocation)
{
    return command_from_windows(invocation);
}
