#include "shared/commands/driver.h"

#include "shared/base/version.h"
#include "shared/cli/pass_on.h"
#include "shared/commands/findings.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"
#include "shared/download/newest_driver.h"
#include "shared/handshake/peer.h"

typedef struct {
    const char *card, *installed;
    const LastBranch *last_branch;
    NewestDriver newest;
    Error why_unknown;
} DriverNews;

/* One driver serves all cards, so the oldest of them limits it. */
static Gpu deciding_card(const HostFacts *host)
{
    Gpu card = {0};
    FOR_EACH (const Gpu, gpu, host->nvml.gpus)
        if (!card.name || sm_of(gpu->capability) < sm_of(card.capability))
            card = *gpu;
    if (!card.name && host->adapters.count > 0)
        card.name = host->adapters.items[0].name;
    return card;
}

static bool is_behind(const DriverNews *news)
{
    return !*news->installed || version_compare(news->installed, news->newest.version) < 0;
}

static void print_last_branch(const LastBranch *last)
{
    print_wrapped(0, str_format(TR("%s cards end with the %d branch: no later driver runs them."),
                                last->generations, last->branch));
    if (last->branch < version_part(WSL_FIRST_DRIVER, 0))
        print_wrapped(0, str_format(TR("WSL needs %s or later, so no update lets Linux use this "
                                       "card."),
                                    WSL_FIRST_DRIVER));
}

static const char *with_cuda(const char *driver)
{
    const char *cuda = driver_highest_cuda(driver);
    return *cuda ? str_format(TR("%s, for CUDA up to %s"), driver, cuda) : driver;
}

static void print_news(const DriverNews *news)
{
    print_styled(STYLE_BOLD, str_format("%s\n", news->card));
    print(TR("  Installed: %s\n"), *news->installed ? with_cuda(news->installed) : TR("none"));
    print(TR("  Newest:    %s\n\n"),
          news->why_unknown ? TR("unknown") : with_cuda(news->newest.version));
    if (news->last_branch)
        print_last_branch(news->last_branch);
    if (news->why_unknown) {
        print_wrapped(0, news->why_unknown);
        print_wrapped(0, TR("NVIDIA's own page tells it:"));
    } else if (is_behind(news)) {
        print_wrapped(0, TR("Install it on Windows, never inside WSL, then restart WSL. For a "
                            "laptop, its maker's driver may suit better."));
    } else {
        print_wrapped(0, TR("The installed driver is up to date."));
        return;
    }
    print_styled(STYLE_CYAN, str_format("  %s\n", str_or(news->newest.link, DRIVER_DOWNLOAD_PAGE)));
}

static json_t *news_to_json(const DriverNews *news)
{
    const char *state = "unknown";
    if (!news->why_unknown)
        state = is_behind(news) ? "outdated" : "current";
    json_t *object = json_pack("{soss}", "gpu", json_text(news->card), "state", state);
    json_put(object, "installed", json_text_or_null(str_or(news->installed, NULL)));
    json_put(object, "newest", json_text_or_null(news->newest.version));
    json_put(object, "link", json_text(str_or(news->newest.link, DRIVER_DOWNLOAD_PAGE)));
    json_put(object, "last_branch",
             news->last_branch ? json_integer(news->last_branch->branch) : json_null());
    json_put(object, "error", json_text_or_null(news->why_unknown));
    return object;
}

ExitCode show_newest_driver(const HostFacts *host, bool as_json)
{
    Gpu card = deciding_card(host);
    if (str_empty(card.name))
        return exit_with(str_format(TR("Windows names no NVIDIA card. If the PC has one, turn it "
                                       "on, and choose its driver at %s"),
                                    DRIVER_DOWNLOAD_PAGE));
    Settings settings = settings_load_and_tell(side_home());
    DriverNews news = {.card = card.name,
                       .installed = host_driver_version(host),
                       .last_branch = driver_last_branch(sm_of(card.capability))};
    news.why_unknown = newest_driver_for(card.name, host, &settings, &news.newest);
    if (as_json)
        print_json(news_to_json(&news));
    else
        print_news(&news);
    return news.why_unknown ? EXIT_INCOMPLETE : EXIT_DONE;
}

ExitCode command_driver(const Invocation *invocation)
{
    /* Windows' own proxy counts there. */
    if (!side_is_windows && side_windows_peer())
        return pass_on(invocation_words(invocation));
    if (!side_is_windows)
        return exit_with(error_refused(TR("This looks up drivers for Windows. On plain Linux, the "
                                          "distribution's packages bring the driver.")));
    Facts facts;
    Error error = gather_facts(&(StatusScope){.local = true}, &facts);
    return error ? exit_with(error)
                 : show_newest_driver(&facts.host, has_option(invocation, OPTION_JSON));
}
