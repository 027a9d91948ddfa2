#include "cli/cli.h"

#include "commands/pass_on.h"
#include "os/console.h"
#include "report/report.h"
#include "side.h"

static Error keep_only(Facts *facts, const char *name)
{
    StrList names = {0};
    FOR_EACH (DistroHalf, half, facts->distros) {
        if (str_eq_nocase(half->name, name)) {
            facts->distros.items = half;
            facts->distros.count = 1;
            return NULL;
        }
        strlist_add(&names, half->name);
    }
    return str_format(TR("The report has no distro named %s. It has: %s."), name,
                      str_or(str_join(names, ", "), TR("none")));
}

static Error get_facts(const Invocation *invocation, Facts *facts)
{
    StatusScope scope = {has_option(invocation, OPTION_LOCAL),
                         option_value(invocation, OPTION_DISTRO)};
    const char *saved = option_value(invocation, OPTION_REPLAY);
    if (saved) {
        Error error = report_read_facts(saved, facts);
        return error || !scope.distro ? error : keep_only(facts, scope.distro);
    }
    /* Going through JSON makes a live status judge exactly what its replay will. */
    Facts gathered = {0};
    Error error = side_gather_facts(&scope, &gathered);
    return error ? error : facts_from_json(facts_to_json(&gathered), facts);
}

ExitCode command_status(const Invocation *invocation)
{
    const char *distro = option_value(invocation, OPTION_DISTRO);
    if (distro && !has_option(invocation, OPTION_REPLAY) && !has_option(invocation, OPTION_LOCAL) &&
        side_windows_peer() && !str_eq_nocase(distro, side_name()))
        return pass_on(invocation_words(invocation));

    Facts facts;
    Error error = get_facts(invocation, &facts);
    if (error)
        return exit_with(EXIT_REFUSED, error);
    Findings findings = checks_run(&facts);
    if (has_option(invocation, OPTION_JSON))
        print_json(report_to_json(&facts, findings));
    else
        report_print(&facts, findings, has_option(invocation, OPTION_VERBOSE));
    Status least_to_fail = has_option(invocation, OPTION_STRICT) ? STATUS_WARN : STATUS_FAIL;
    return findings_verdict(findings) >= least_to_fail ? EXIT_CHECK_FAILED : EXIT_DONE;
}
