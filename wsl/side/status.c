/* A distro's part in a status: side.h's first group. */
#include "shared/side.h"

#include "shared/handshake/cache.h"
#include "shared/handshake/exchange.h"
#include "shared/handshake/peer.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/read_errors.h"
#include "shared/software/package_tools.h"
#include "shared/steps/unfinished.h"
#include "wsl/link/remembered.h"
#include "wsl/probe/probes.h"
#include "wsl/recovery/recovery.h"
#include "wsl/recovery/search.h"

static Exchange ask_windows(const WindowsLink *link, const Settings *settings)
{
    Exchange exchange = exchange_open(link->home, &host_facts_schema, settings, NULL);
    if (!exchange.over)
        exchange_start(&exchange, windows_command(link));
    return exchange;
}

static void await_windows(Exchange *exchange, Facts *facts)
{
    while (!exchange_poll(exchange))
        os_idle(POLL_INTERVAL_MS);
    exchange_close(exchange);
    facts->host_contact = exchange->contact;
    if (exchange->contact.freshness == FACTS_LIVE)
        facts->host = *(const HostFacts *)exchange->facts;
}

/* Only live facts may give the GUID: in cached ones the name could be that of a lost distro. */
static void identify(const Facts *facts, DistroHalf *half)
{
    const Registration *registration = registration_find(facts->host.distros, half->name);
    if (registration && facts->host_contact.freshness == FACTS_LIVE)
        half->guid = registration->guid;
}

static Error refuse_other_distro(const char *distro, bool in_wsl)
{
    if (distro && !in_wsl)
        return error_refused(
            TR("This is plain Linux, which has no distros to choose from. Leave out --distro."));
    if (distro && !str_eq_nocase(distro, distro_name()))
        return error_refused(
            str_format(TR("This is %s, and another distro can be reached only through Windows. "
                          "Leave out --local."),
                       side_name()));
    return NULL;
}

Error side_gather_facts(const StatusScope *scope, Facts *facts)
{
    bool in_wsl = side_windows_peer();
    Error error = refuse_other_distro(scope->distro, in_wsl);
    if (error)
        return error;

    WindowsLink link = {.contact.obstacle = OBSTACLE_NOT_ASKED};
    if (!scope->local || !in_wsl)
        link = *windows_link();
    const char *readable_home = link.home || !in_wsl ? link.home : windows_home_by_search();
    Settings settings = settings_load_and_tell(
        str_or(scope->local ? readable_home : link.home, side_state_folder()));

    bool asks = link.contact.obstacle == OBSTACLE_NONE;
    Exchange exchange = asks ? ask_windows(&link, &settings) : (Exchange){0};
    ShellSource shell = scope->in_new_terminal ? SHELL_AFRESH : SHELL_OF_CALLER;
    if (sudo_user())
        shell = scope->local ? SHELL_NOT_AVAILABLE : SHELL_AT_LOGIN;
    DistroHalf *half = LIST_ADD(facts->distros);
    *half = (DistroHalf){.name = in_wsl ? distro_name() : "",
                         .contact.freshness = FACTS_LIVE,
                         .facts = probe_distro(shell, scope->environment, settings.probe_timeout)};

    probe_package_tools(&half->facts, &settings);
    note_environments_at_hand(&half->facts);
    if (asks || !in_wsl)
        half->facts.inventory =
            probe_inventory(&half->facts, asks ? link.home : side_state_folder());
    probe_beyond_environment(&half->facts, shell, scope->environment, settings.probe_timeout);
    facts->host_contact = link.contact;
    if (asks) {
        await_windows(&exchange, facts);
        identify(facts, half);
        /* The cache stands for the active environment. */
        if (!scope->environment)
            cache_store_distros(link.home, facts);
        if (facts->host_contact.freshness == FACTS_LIVE)
            remember_windows_link(&link);
    }
    if (in_wsl && readable_home)
        cache_fill(readable_home, facts);
    return NULL;
}

const void *side_probe_for_answer(const char *environment, int timeout_seconds)
{
    /* Windows starts the companion in its own folder, which means nothing to the user. */
    if (environment && *environment != '/' && *environment != '~' &&
        !path_is_windows_absolute(environment) && file_exists(path_join(user_home(), environment)))
        environment = path_join(user_home(), environment);
    DistroFacts facts = probe_distro(SHELL_AT_LOGIN, environment, timeout_seconds);
    Settings settings = settings_load(os_variable(HOME_VARIABLE));
    probe_package_tools(&facts, &settings);
    facts.inventory = probe_inventory(&facts, os_variable(HOME_VARIABLE));
    /* Windows would keep a profile that lacks what a fault has hidden. */
    if (read_error_about(NULL))
        facts.inventory = (Inventory){0};
    probe_beyond_environment(&facts, SHELL_AT_LOGIN, environment, timeout_seconds);
    facts.has_unfinished_change = side_state_folder() && unfinished_any(side_state_folder());
    return mem_copy(&facts, sizeof facts);
}

Machine side_measure_host(const Conf *conf)
{
    Machine machine = side_probe_machine(conf);
    const WindowsLink *link = windows_link();
    if (link->contact.obstacle)
        return machine;
    Facts facts = {0};
    Settings settings = settings_load(link->home);
    Exchange exchange = ask_windows(link, &settings);
    await_windows(&exchange, &facts);
    machine.memory_bytes = facts.host.machine.memory_bytes;
    if (str_empty(machine.swap.volume.name))
        machine.swap.volume = facts.host.machine.swap.volume;
    return machine;
}
