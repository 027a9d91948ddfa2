/* A distro's part in `up`. */
#include "shared/up/up.h"

#include "shared/base/quote.h"
#include "wsl/change/apt.h"
#include "wsl/change/companion.h"
#include "wsl/os/linux.h"

Error side_add_machine_stages(Up *up)
{
    const char *user = option_value(up->invocation, OPTION_USER);
    if (sudo_user())
        return error_refused(TR("Run it without sudo, so that the files are yours."));
    if (has_option(up->invocation, OPTION_RELEASE) ||
        (user && !str_eq(user, up->sight->inventory.user)))
        return error_refused(
            TR("--release and --user are for a new distro, which wslcuda.exe up installs from "
               "Windows."));
    return NULL;
}

static ExitCode run_apt(Up *up, Stage *stage)
{
    if (has_option(up->invocation, OPTION_OFFLINE))
        return exit_with(TR("apt needs a network. Leave out --offline."));
    RunOptions options = {.consented = true, .job = up->options.job};
    ChangeSet change_set = {.command = invocation_text(up->invocation)};
    add_apt_install(stage->packages, &change_set.steps);
    Error error = runner_begin(&options);
    ExitCode code = error ? exit_with(error) : runner_run(&change_set, &options);
    runner_end();
    return code;
}

/* A restore runs apt itself. */
void side_add_root_stage(Up *up, StrList packages)
{
    if (up->profile || packages.count == 0)
        return;
    Steps steps = {0};
    add_apt_install(packages, &steps);
    Stage stage = {.id = "tools",
                   .title = TR("Install the build tools that the packages need"),
                   .run = run_apt,
                   .is_lasting = true,
                   .packages = packages};
    FOR_EACH (const Step, step, steps)
        strlist_add(&stage.commands, str_format("sudo %s", quote_all(step->argv, quote_posix)));
    *LIST_ADD(up->stages) = stage;
}

ExitCode command_is_on_path(const Invocation *invocation)
{
    (void)invocation;
    Facts facts;
    Error error = gather_facts(&(StatusScope){.local = true, .in_new_terminal = true}, &facts);
    if (error)
        return exit_with(error);
    return companion_is_found(&facts.distros.items[0].facts.shell) ? EXIT_DONE : EXIT_CHECK_FAILED;
}
