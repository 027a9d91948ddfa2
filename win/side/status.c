/* Windows' part in a status: side.h's first group. */
#include "shared/side.h"

#include "shared/handshake/cache.h"
#include "shared/os/console.h"
#include "shared/software/package_tools.h"
#include "win/link/ask_distro.h"
#include "win/link/wsl_exe.h"
#include "win/probe/probes.h"

typedef struct {
    HostFacts *host;
    const char *home;
    Settings settings;
    const char *environment;  /* Of the main distro, which is then asked alone. */
    const Registration *main; /* The distro that is asked whether or not it runs. May be NULL. */
    LIST(DistroQuestion) questions;
} Inquiry;

static Task start_listing(const HostFacts *host)
{
    return host->distros.count > 0 ? wsl_start_listing() : (Task){.start = {OS_NOT_FOUND, ""}};
}

static DistroQuestion *question_for(const Inquiry *inquiry, const char *guid)
{
    FOR_EACH (DistroQuestion, question, inquiry->questions)
        if (str_eq(question->distro->guid, guid))
            return question;
    return NULL;
}

static void ask_if_safe(Inquiry *inquiry, const Registration *distro)
{
    if (distro && inquiry->home && !question_for(inquiry, distro->guid) &&
        !obstacle_to_asking(inquiry->host, distro))
        *LIST_ADD(inquiry->questions) =
            ask_distro(distro, inquiry->home, &inquiry->settings, inquiry->environment);
}

static void add_half(Inquiry *inquiry, const Registration *distro, bool local, Facts *facts)
{
    Contact contact = {.obstacle =
                           local ? OBSTACLE_NOT_ASKED : obstacle_to_asking(inquiry->host, distro)};
    if (!contact.obstacle && !inquiry->home)
        contact = (Contact){.obstacle = OBSTACLE_NO_HOME,
                            .message = TR("Set WSLCUDA_HOME or LOCALAPPDATA.")};
    if (!local)
        ask_if_safe(inquiry, distro);
    *LIST_ADD(facts->distros) =
        (DistroHalf){.name = distro->name, .guid = distro->guid, .contact = contact};
}

static void tell_of_slow_starts(const Inquiry *inquiry)
{
    FOR_EACH (const DistroQuestion, question, inquiry->questions)
        if (!question->exchange.over && !question->exchange.started && os_is_terminal(OS_STDERR))
            print_error(TR("Waiting for %s to start, at most %d s..."), question->distro->name,
                        inquiry->settings.start_timeout);
}

static void await_distros(Inquiry *inquiry, DriverProbe *nvml, Facts *facts)
{
    enum { PATIENCE_MS = 2000 };
    long long tell_at = os_monotonic_ms() + PATIENCE_MS;
    for (bool waiting = true; waiting;) {
        if (tell_at != 0 && os_monotonic_ms() > tell_at) {
            tell_of_slow_starts(inquiry);
            tell_at = 0;
        }
        waiting = !task_poll(&nvml->task);
        FOR_EACH (DistroQuestion, question, inquiry->questions)
            waiting |= !poll_distro(question);
        if (waiting)
            os_idle(POLL_INTERVAL_MS);
    }
    FOR_EACH (DistroHalf, half, facts->distros) {
        DistroQuestion *question = question_for(inquiry, half->guid);
        if (!question)
            continue;
        exchange_close(&question->exchange);
        half->contact = question->exchange.contact;
        if (half->contact.freshness != FACTS_LIVE)
            continue;
        half->facts = *(const DistroFacts *)question->exchange.facts;
        FOR_EACH (Registration, distro, inquiry->host->distros)
            if (distro == question->distro)
                distro->running = SEEN_YES;
    }
}

static void gather_for_windows_itself(const StatusScope *scope, const Settings *settings,
                                      Facts *facts)
{
    DistroHalf *half = LIST_ADD(facts->distros);
    half->contact.freshness = FACTS_LIVE;
    half->facts = probe_windows_itself(&facts->host, scope->environment, scope->in_new_terminal,
                                       settings->probe_timeout);
    probe_package_tools(&half->facts, settings);
}

Error side_gather_facts(const StatusScope *scope, Facts *facts)
{
    *facts = (Facts){.from_windows = true, .host_contact.freshness = FACTS_LIVE};
    HostFacts *host = &facts->host;
    Inquiry inquiry = {
        .host = host, .home = side_home(), .settings = settings_load_and_tell(side_home())};
    if (scope->of_windows) {
        gather_for_windows_itself(scope, &inquiry.settings, facts);
        return NULL;
    }
    const char *own_environment =
        is_windows_environment(scope->environment) ? scope->environment : NULL;
    if (scope->environment && !own_environment)
        inquiry.environment = path_for_distro(scope->environment);
    if (inquiry.environment && scope->local)
        return error_refused(str_format(
            TR("%s is no Python environment of Windows, and --local does not look into a distro."),
            scope->environment));
    probe_wsl_side(host);
    Error error = choose_main_distro(host->distros, scope->distro, &inquiry.main);
    if (error)
        return error;

    /* Everything that waits is started first, and the main distro, with the longest way, leads. */
    if (!scope->local)
        ask_if_safe(&inquiry, inquiry.main);
    DriverProbe nvml = nvml_probe_start(inquiry.settings.probe_timeout);
    Task listing = scope->local ? (Task){0} : start_listing(host);
    probe_system(host, own_environment);
    if (!scope->local)
        learn_who_runs(host, &listing);
    if (inquiry.main)
        add_half(&inquiry, inquiry.main, scope->local, facts);
    FOR_EACH (const Registration, distro, host->distros)
        if (!scope->distro && !inquiry.environment && distro != inquiry.main &&
            distro->running == SEEN_YES && !registration_is_internal(distro))
            add_half(&inquiry, distro, false, facts);

    await_distros(&inquiry, &nvml, facts);
    host->nvml = driver_probe_finish(&nvml);
    /* The cache stands for the active environments. */
    if (inquiry.home && !scope->environment) {
        cache_store_host(inquiry.home, host);
        cache_store_distros(inquiry.home, facts);
        cache_fill(inquiry.home, facts);
    }
    return NULL;
}

const void *side_probe_for_answer(const char *environment, int timeout_seconds)
{
    HostFacts *host = mem_alloc(sizeof *host);
    DriverProbe nvml = nvml_probe_start(timeout_seconds);
    probe_wsl_side(host);
    /* An only distro is the one that asks. */
    bool is_only = host->distros.count == 1;
    Task listing = is_only ? (Task){0} : start_listing(host);
    probe_system(host, is_windows_environment(environment) ? environment : NULL);
    if (is_only)
        host->distros.items[0].running = SEEN_YES;
    else
        learn_who_runs(host, &listing);
    host->nvml = driver_probe_finish(&nvml);
    if (!environment)
        cache_store_host(side_home(), host);
    return host;
}
