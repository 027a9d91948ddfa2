/* Plans the stages, asks once, and runs them. */
#include "shared/up/up.h"

#include "shared/base/version.h"
#include "shared/commands/driver.h"
#include "shared/data/milestones.h"
#include "shared/report/report.h"
#include "shared/steps/verdict.h"

/* No stage mends these, and none should run over them. */
static const Finding *what_stops(const Up *up)
{
    static const char *const checks[] = {"host.windows", "host.driver", "host.wslconfig",
                                         "host.disk", "distro.wsl2"};
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        const Finding *finding = up_problem(up->sight, checks[i]);
        if (finding && finding->status == STATUS_FAIL)
            return finding;
    }
    return NULL;
}

static bool lacks_fit_driver(const HostFacts *host)
{
    const char *version = host_driver_version(host);
    return *version ? version_compare(version, WSL_FIRST_DRIVER) < 0 : host->adapters.count > 0;
}

static void tell_of_newer_driver(const Up *up)
{
    if (side_is_windows && !up->options.dry_run && !has_option(up->invocation, OPTION_OFFLINE)) {
        print("\n");
        show_newest_driver(&up->sight->facts.host, false);
    } else if (!up->stop && facts_live_host(&up->sight->facts)) {
        print_wrapped(0, TR("wslcuda driver looks up the newest driver for this card."));
    }
}

static Error plan_stages(Up *up, PackageOutlook *outlook)
{
    Error error = up_choose_target(up);
    if (error || (up->stop = what_stops(up)))
        return error;
    bool can_be_filled = up->is_new || up->sight->distro;
    if (can_be_filled && (error = up_judge_packages(up, outlook)))
        return error;
    up->distro = str_or(up->distro, up->release);
    if ((error = side_add_machine_stages(up)) || up->stop || !can_be_filled)
        return error;
    up_add_software_stages(up, outlook);
    return NULL;
}

static ExitCode stop_at_finding(const Up *up)
{
    report_print_finding(up->stop, false);
    if (str_eq(up->stop->id, "host.driver") && lacks_fit_driver(&up->sight->facts.host))
        tell_of_newer_driver(up);
    print_error(TR("%s Mend that first, then run this again."), verdict_unchanged());
    return up->stop->status == STATUS_FAIL ? EXIT_CHECK_FAILED : EXIT_INCOMPLETE;
}

/* A stage that was refused is no wrong usage of `up` once others have changed something. */
static ExitCode run_stages(Up *up)
{
    ExitCode worst = EXIT_DONE;
    verdict_become_stage();
    FOR_EACH (Stage, stage, up->stages) {
        up_show_stage(up, stage);
        ExitCode code = stage->run(up, stage);
        stage->state = code == EXIT_DONE ? STAGE_DONE : STAGE_FAILED;
        if (up->awaits_reboot)
            stage->state = STAGE_WAITS;
        if (code == EXIT_REFUSED && stage > up->stages.items)
            code = EXIT_INCOMPLETE;
        worst = exit_code_worse(worst, code);
        if (code != EXIT_DONE && (stage->is_essential || up->is_interrupted))
            break;
    }
    up_show_end(up, worst);
    return worst;
}

static ExitCode go(Up *up)
{
    bool only_measures = up->stages.items[0].only_measures;
    if (only_measures)
        print(TR("%s is set up, and nothing needs to change.\n"), up->distro);
    else
        up_show_way(up);
    if (up->options.dry_run) {
        print("%s\n", TR("This is a dry run: nothing was changed."));
        return EXIT_DONE;
    }
    if (!only_measures && !runner_ask(&up->options, TR("Go ahead?")))
        return EXIT_REFUSED;
    return run_stages(up);
}

ExitCode command_up(const Invocation *invocation)
{
    Up *up = mem_alloc(sizeof *up);
    *up = (Up){.invocation = invocation, .options = invocation_run_options(invocation)};
    if (up->options.json)
        console_reserve_for_json();
    /* The facts are not to be those of a file that was left half written. */
    Error error = runner_begin_if_unfinished(&up->options);
    runner_end();
    PackageOutlook outlook = {0};
    error = error ? error : plan_stages(up, &outlook);
    ExitCode code = EXIT_DONE;
    if (error) {
        up->stages.count = 0;
        code = exit_with(verdict_unchanged_by(error));
        if (outlook.needs_newer_driver)
            tell_of_newer_driver(up);
    } else {
        code = up->stop ? stop_at_finding(up) : go(up);
    }
    if (up->options.json)
        print_json(up_to_json(up, error));
    return code;
}
