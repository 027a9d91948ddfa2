#include "win/up/as_root.h"

#include "shared/base/quote.h"
#include "shared/base/unicode.h"
#include "shared/settings/settings.h"
#include "win/link/distro_peer.h"

StrList as_root(const Up *up, StrList argv)
{
    StrList arguments = STRLIST("-d", up->distro, "-u", "root", "--exec");
    strlist_extend(&arguments, argv);
    return arguments;
}

const char *wsl_line(StrList arguments)
{
    return str_format("wsl %s", quote_all(arguments, quote_powershell));
}

Error ask_root(const Up *up, StrList argv, const char **answer)
{
    Task task = wsl_start(as_root(up, argv), settings_load(side_home()).start_timeout * 1000LL);
    Error error = wsl_finish(&task);
    *answer = error ? "" : unicode_decode_output(task.state.output);
    return error;
}

static StrList apt_update(const Up *up)
{
    return as_root(up, STRLIST("apt-get", "update"));
}

static StrList apt_install(const Up *up, StrList packages)
{
    StrList argv = STRLIST("apt-get", "install", "-y");
    strlist_extend(&argv, packages);
    return as_root(up, argv);
}

static ExitCode run_apt(Up *up, Stage *stage)
{
    if (has_option(up->invocation, OPTION_OFFLINE))
        return exit_with(TR("apt needs a network. Leave out --offline."));
    /* One source that is down fails the update, and the others may still have the packages. */
    wsl_run(apt_update(up), &up->is_interrupted);
    if (up->is_interrupted)
        return EXIT_INCOMPLETE;
    Error error = wsl_run(apt_install(up, stage->packages), &up->is_interrupted);
    if (!error)
        return EXIT_DONE;
    return exit_with(str_format(TR("%s If apt was interrupted before, first run: %s"), error,
                                wsl_line(as_root(up, STRLIST("dpkg", "--configure", "-a")))));
}

static ExitCode restore_system(Up *up, Stage *stage)
{
    Invocation invocation = stage->invocation;
    invocation.values[OPTION_YES] = STRLIST("");
    ExitCode code = run_companion_as_root(up->distro, invocation_words(&invocation));
    up->is_interrupted |= code == EXIT_REFUSED;
    return code;
}

/* A restore would ask sudo, which a user who has no password yet cannot answer. */
static void add_system_of_profile(Up *up, StrList packages)
{
    Invocation invocation = {.command = command_named("restore-system"),
                             .operands = STRLIST(up->profile_path)};
    const char *title = TR("As root, add the profile's settings to wsl.conf");
    if (packages.count > 0)
        title = str_format(TR("As root, add the profile's settings to wsl.conf, and have apt "
                              "install: %s"),
                           str_join(packages, " "));
    Stage stage = up_command_stage(up, "tools", title, invocation);
    stage.commands = (StrList){0};
    stage.run = restore_system;
    stage.is_lasting = true;
    *LIST_ADD(up->stages) = stage;
}

void side_add_root_stage(Up *up, StrList packages)
{
    if (up->profile && (packages.count > 0 || !str_empty(up->profile->wsl_conf)))
        add_system_of_profile(up, packages);
    else if (packages.count > 0)
        *LIST_ADD(up->stages) = (Stage){
            .id = "tools",
            .title = TR("Install the build tools that the packages need"),
            .commands = STRLIST(wsl_line(apt_update(up)), wsl_line(apt_install(up, packages))),
            .run = run_apt,
            .is_lasting = true,
            .packages = packages};
}
