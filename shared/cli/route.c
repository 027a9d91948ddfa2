#include "shared/cli/route.h"

#include "shared/base/quote.h"
#include "shared/cli/pass_on.h"
#include "shared/handshake/peer.h"
#include "shared/os/os.h"
#include "shared/side.h"
#include "shared/software/named_file.h"

CommandFunction *side_command(const char *name)
{
    for (const SideCommand *command = side_commands; command->name; command++)
        if (str_eq(command->name, name))
            return command->run;
    return NULL;
}

Where route_of(const Invocation *invocation)
{
    Where where = invocation->command->where;
    if (has_option(invocation, OPTION_LOCAL) || has_option(invocation, OPTION_REPLAY))
        return WHERE_ASKED;
    /* The profiles are in the home, which both sides read. */
    if (where == WHERE_DISTRO && has_option(invocation, OPTION_LIST))
        return WHERE_ASKED;
    if (has_option(invocation, OPTION_IMAGE) || has_option(invocation, OPTION_LOCATION))
        return WHERE_WINDOWS;
    if (has_option(invocation, OPTION_CHECK))
        return WHERE_DISTRO;
    return where;
}

/* In the distro a command starts in the home, so what is meant from the current folder is named. */
static Invocation with_folders_named(Invocation invocation)
{
    static const OptionId folders[] = {OPTION_SOURCE, OPTION_CD};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (invocation.command->options & OPTION_BIT(folders[i]))
            invocation.values[folders[i]] =
                STRLIST(str_or(option_value(&invocation, folders[i]), "."));
    if (str_eq(invocation.command->operands, "DIR")) {
        const char *folder = invocation.operands.items[0];
        if (*folder != '/' && *folder != '~')
            invocation.operands = STRLIST(os_absolute_path(folder));
    }
    return invocation;
}

static ExitCode send_to_distro(const Invocation *invocation, CommandFunction *passing)
{
    const char *environment = option_value(invocation, OPTION_ENV);
    if (side_distro_peer->is_windows_environment(environment))
        return exit_with(
            error_refused(str_format(TR("%s is an environment of Windows itself. status, verify, "
                                        "install and use take it with --os windows."),
                                     environment)));
    Invocation named = with_folders_named(*invocation);
    return passing(&named);
}

/* It counts where the file is empty or not there. */
static bool has_name_for_windows(const char *typed)
{
    const char *name = str_lower(typed);
    return *name != '/' && *name != '~' &&
           (str_ends(name, ".dll") || str_ends(name, ".exe") || str_ends(name, ".pyd"));
}

static bool inspects_windows_binary(const Invocation *invocation)
{
    if (invocation->command->run != command_inspect)
        return false;
    const char *typed = invocation->operands.items[0];
    return has_name_for_windows(typed) ||
           file_is_for_windows(named_file_path(typed, os_variable("PATH")));
}

static ExitCode route_on_windows(const Invocation *invocation)
{
    const Command *command = invocation->command;
    if (inspects_windows_binary(invocation))
        return command_inspect(invocation);
    switch (route_of(invocation)) {
    case WHERE_ASKED:
    case WHERE_EITHER_SIDE:
        return command->run(invocation);
    case WHERE_DISTRO:
    case WHERE_DISTRO_DIRECTLY:
        return send_to_distro(invocation, pass_to_distro);
    case WHERE_DISTRO_CHANGES:
        return send_to_distro(invocation, pass_change_to_distro);
    case WHERE_COMPANION:
        return exit_with(
            error_refused(str_format(TR("Only the companion knows \"%s\"."), command->name)));
    case WHERE_WINDOWS:
        break;
    }
    return side_command(command->name)(invocation);
}

static bool is_for_another_distro(const Invocation *invocation)
{
    const char *distro = option_value(invocation, OPTION_DISTRO);
    return distro && side_windows_peer() && !str_eq_nocase(distro, side_name());
}

static ExitCode route_on_linux(const Invocation *invocation)
{
    const Command *command = invocation->command;
    switch (route_of(invocation)) {
    case WHERE_ASKED:
        return command->run(invocation);
    case WHERE_EITHER_SIDE:
        if (is_for_another_distro(invocation))
            return pass_on(invocation_words(invocation));
        return command->run(invocation);
    case WHERE_DISTRO:
    case WHERE_DISTRO_CHANGES:
        if (is_for_another_distro(invocation))
            return pass_on(invocation_words(invocation));
        break;
    case WHERE_DISTRO_DIRECTLY:
        if (is_for_another_distro(invocation))
            return exit_with(error_refused(
                TR("To run it in another distro, start from Windows or from there.")));
        break;
    case WHERE_WINDOWS:
        return exit_with(error_refused(
            str_format(TR("This is a job for Windows. Run it in PowerShell: wslcuda.exe %s"),
                       quote_all(invocation_words(invocation), quote_powershell))));
    case WHERE_COMPANION:
        break;
    }
    CommandFunction *own = side_command(command->name);
    return own ? own(invocation) : command->run(invocation);
}

static Error check_target(const Invocation *invocation)
{
    const char *typed = option_value(invocation, OPTION_OS);
    if (typed && !strlist_has_nocase(STRLIST("linux", "wsl", "windows"), typed))
        return error_refused(str_format(TR("--os %s: choose linux, wsl or windows."), typed));
    if (targets_windows(invocation) && has_option(invocation, OPTION_DISTRO))
        return error_refused(
            TR("--distro does not go with --os windows, which means Windows itself."));
    return NULL;
}

static ExitCode route_to_windows_itself(const Invocation *invocation)
{
    const Command *command = invocation->command;
    /* inspect passes itself on, with its file's path translated. */
    if (!side_is_windows && command->run != command_inspect)
        return pass_for_windows_itself(invocation, command->where == WHERE_DISTRO_CHANGES);
    CommandFunction *run = command->run ? command->run : side_command(command->name);
    return run(invocation);
}

ExitCode route_command(const Invocation *invocation)
{
    Error error = check_target(invocation);
    if (error)
        return exit_with(error);
    if (targets_windows(invocation) && invocation->command->where != WHERE_ASKED &&
        !has_option(invocation, OPTION_REPLAY))
        return route_to_windows_itself(invocation);
    return side_is_windows ? route_on_windows(invocation) : route_on_linux(invocation);
}
