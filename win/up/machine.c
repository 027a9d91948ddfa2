/* The stages of `up` on Windows itself: .wslconfig, WSL, the restart and the distro. wsl.exe exits
 * with 0 also where it has done only a part, so each is judged by the registry. */
#include "win/up/as_root.h"

#include "shared/base/quote.h"
#include "shared/base/size.h"
#include "shared/base/version.h"
#include "shared/conf/vm.h"
#include "shared/data/milestones.h"
#include "win/link/ask_distro.h"
#include "win/probe/probes.h"

#define INSTALL_WSL STRLIST("--install", "--no-distribution")

static const HostFacts *host_of(const Up *up)
{
    return &up->sight->facts.host;
}

/* Only keys that the file lacks. What the lost distro ran with comes before the recommendation. */
static StrList sizes_to_set(const Up *up)
{
    const HostFacts *host = host_of(up);
    const Machine *machine = &host->machine;
    VmAdvice advice = {0};
    if (machine->memory_bytes > 0)
        advice = vm_recommend(USE_TRAINING, machine->memory_bytes, machine->swap.volume.free_bytes);
    const char *memory = advice.memory > 0 ? size_literal(advice.memory) : NULL;
    const char *swap = advice.swap > 0 ? size_literal(advice.swap) : NULL;
    if (up->profile) {
        memory = str_or(up->profile->memory, memory);
        swap = str_or(up->profile->swap, swap);
    }
    Conf conf = conf_parse(CONF_WSLCONFIG, host->wslconfig.content);
    StrList sizes = {0};
    if (memory && !conf_first_occurrence(&conf, "wsl2.memory"))
        strlist_add(&sizes, str_format("memory=%s", memory));
    if (swap && !conf_first_occurrence(&conf, "wsl2.swap"))
        strlist_add(&sizes, str_format("swap=%s", swap));
    return sizes;
}

static void add_sizes(Up *up)
{
    const HostFacts *host = host_of(up);
    if (host->wslconfig.present == SEEN_NO && host->misnamed_configs.count > 0) {
        strlist_add(&up->notes,
                    str_format(TR("WSL does not read your %s, so no sizes are set. To have it "
                                  "read: wslcuda fix host.wslconfig"),
                               host->misnamed_configs.items[0].path));
        return;
    }
    Invocation set = {.command = command_named("config set"), .operands = sizes_to_set(up)};
    if (set.operands.count > 0)
        *LIST_ADD(up->stages) =
            up_command_stage(up, "wslconfig", TR("Size WSL for this PC, in .wslconfig"), set);
}

static bool is_complete(const WslInstall *wsl)
{
    return wsl->installed != SEEN_NO && wsl->platform_enabled != SEEN_NO && !wsl->awaits_restart;
}

static ExitCode install_wsl(Up *up, Stage *stage)
{
    (void)stage;
    wsl_run(INSTALL_WSL, &up->is_interrupted);
    WslInstall wsl = probe_wsl_install();
    if (is_complete(&wsl) || wsl.awaits_restart)
        return EXIT_DONE;
    /* The mark of a pending restart goes to the account that has answered the prompt. */
    return exit_with(TR("WSL or its Virtual Machine Platform is still missing. If wsl.exe has just "
                        "asked for a restart, restart Windows. Otherwise run this again, and say "
                        "yes to Windows' prompt."));
}

static ExitCode await_restart(Up *up, Stage *stage)
{
    (void)stage;
    up->awaits_reboot = probe_wsl_install().awaits_restart;
    if (up->awaits_reboot)
        return EXIT_INCOMPLETE;
    if (!up->is_new)
        return exit_with(str_format(
            TR("Windows needs no restart, but %s has not been looked at yet."), up->distro));
    print_wrapped(0, TR("Windows needs no restart."));
    return EXIT_DONE;
}

static bool is_too_old(const WslInstall *wsl)
{
    return wsl->is_inbox ||
           (version_is_valid(wsl->version) &&
            version_compare(wsl->version, LIKELY_FIRST_WSL_THAT_NAMES_DISTROS) < 0);
}

static ExitCode update_wsl(Up *up, Stage *stage)
{
    (void)stage;
    wsl_run(STRLIST("--update"), &up->is_interrupted);
    WslInstall wsl = probe_wsl_install();
    return exit_with(is_too_old(&wsl) ? TR("WSL is as old as before.") : NULL);
}

static void add_wsl(Up *up)
{
    const WslInstall *wsl = &host_of(up)->wsl;
    if (!is_complete(wsl) && !wsl->awaits_restart)
        *LIST_ADD(up->stages) =
            (Stage){.id = "wsl",
                    .title = TR("Install WSL; Windows asks for an administrator's consent"),
                    .commands = STRLIST(wsl_line(INSTALL_WSL)),
                    .run = install_wsl,
                    .is_essential = true,
                    .is_lasting = true};
    if (!is_complete(wsl))
        *LIST_ADD(up->stages) = (Stage){.id = "restart",
                                        .title = TR("You restart Windows, and run this again"),
                                        .run = await_restart,
                                        .is_essential = true};
    /* An update stops WSL, so it is made only where no distro can be running. */
    if (is_too_old(wsl) && host_of(up)->distros.count == 0)
        *LIST_ADD(up->stages) = (Stage){.id = "update",
                                        .title = TR("Update WSL"),
                                        .commands = STRLIST(wsl_line(STRLIST("--update"))),
                                        .run = update_wsl,
                                        .is_lasting = true};
}

static StrList distro_arguments(const Up *up)
{
    StrList arguments = STRLIST("--install", up->release, "--version", "2", "--no-launch");
    if (!str_eq(up->distro, up->release))
        strlist_extend(&arguments, STRLIST("--name", up->distro));
    return arguments;
}

static ExitCode install_distro(Up *up, Stage *stage)
{
    (void)stage;
    wsl_run(distro_arguments(up), &up->is_interrupted);
    Registrations distros = {0};
    probe_distros(&distros);
    const Registration *distro = registration_find(distros, up->distro);
    if (distro && !distro->is_busy)
        return EXIT_DONE;
    WslInstall wsl = probe_wsl_install();
    if (is_too_old(&wsl))
        return exit_with(str_format(TR("WSL has not registered %s, and may be too old for it. wsl "
                                       "--update, which stops every distro, brings a newer one."),
                                    up->distro));
    return exit_with(str_format(
        TR("WSL has not registered %s. wsl --list --online shows the releases. If GitHub, which "
           "has that list, is out of reach, download the release's .wsl file and run: wsl "
           "--install --from-file FILE --name %s --no-launch"),
        up->distro, up->distro));
}

/* A new distro of that name would look as if the old one's files were gone. */
static Error refuse_over_found_disk(const Up *up)
{
    const char *named = option_value(up->invocation, OPTION_DISTRO);
    const LostProfile *lost = NULL;
    FOR_EACH (const LostProfile, each, up->sight->facts.lost)
        if (!lost && (!named || str_eq_nocase(each->distro, named)) &&
            !registration_find(host_of(up)->distros, each->distro))
            lost = each;
    StrList disks = lost ? search_stray_disks(host_of(up)->distros) : (StrList){0};
    if (disks.count == 0)
        return NULL;
    return error_with_code(
        EXIT_INCOMPLETE,
        str_format(TR("%s is not installed again, since its disk may still be there, with your "
                      "files: %s. To use a copy of it: wsl --import %s NEW-FOLDER %s --vhd. If "
                      "that is not its disk, name a new distro with --distro."),
                   lost->distro, str_join(disks, ", "), lost->distro,
                   quote_powershell(disks.items[0])));
}

static void add_distro(Up *up)
{
    const DistroRelease *release = distro_release_named(up->release);
    const char *system = release ? release->system : up->release;
    const char *recorded = up->profile ? up->profile->inventory.release : NULL;
    if (!str_empty(recorded) && !distro_release_of(recorded) &&
        !has_option(up->invocation, OPTION_RELEASE))
        strlist_add(&up->notes,
                    str_format(TR("%s is not known to be on WSL's list, so %s takes its place. "
                                  "--release names another."),
                               recorded, system));
    *LIST_ADD(up->stages) =
        (Stage){.id = "distro",
                .title = str_eq(up->distro, up->release)
                             ? str_format(TR("Install %s"), system)
                             : str_format(TR("Install %s under the name %s"), system, up->distro),
                .commands = STRLIST(wsl_line(distro_arguments(up))),
                .run = install_distro,
                .is_essential = true,
                .is_lasting = true};
}

/* Returns the check that says why WSL must be left alone, or NULL. */
static const char *check_in_the_way(const Up *up)
{
    const HostFacts *host = host_of(up);
    if (up->sight->distro)
        return NULL;
    if (obstacle_in_facts(host, &(Registration){0}) == OBSTACLE_SWAP_HAZARD)
        return "host.wslconfig";
    bool can_install = !host->wsl.forbidden_by_policy && host->wsl.virtualisation != SEEN_NO &&
                       host->wsl.distros_listed == SEEN_YES;
    /* A distro that is registered and does not start is never installed again. */
    return can_install && (up->is_new || !is_complete(&host->wsl)) ? NULL : "host.wsl";
}

Error side_add_machine_stages(Up *up)
{
    const char *check = check_in_the_way(up);
    if (check) {
        up->stop = up_problem(up->sight, check);
        return up->stop ? NULL
                        : str_format(TR("%s cannot be set up as things stand. See wslcuda status."),
                                     up->distro);
    }
    const Registration *distro = registration_find(host_of(up)->distros, up->distro);
    bool needs_download = up->is_new || !up->sight->distro;
    Error error = up->is_new ? refuse_over_found_disk(up) : NULL;
    if (!error && needs_download && has_option(up->invocation, OPTION_OFFLINE))
        error = error_refused(str_format(TR("Installing %s needs a network. Leave out --offline."),
                                         str_or(up->release, "WSL")));
    if (error)
        return error;
    if (!distro || distro->awaits_first_run)
        add_sizes(up);
    if (needs_download)
        add_wsl(up);
    if (up->is_new)
        add_distro(up);
    /* What a registered distro lacks is seen once WSL can start it. */
    return up->is_new || up->sight->distro ? add_user_stages(up) : NULL;
}
