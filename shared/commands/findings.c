#include "shared/commands/findings.h"

#include "shared/handshake/peer.h"
#include "shared/os/console.h"
#include "shared/recovery/store.h"
#include "shared/report/report.h"

Error gather_facts(const StatusScope *scope, Facts *facts)
{
    Facts gathered = {0};
    Error error = side_gather_facts(scope, &gathered);
    FOR_EACH (const DistroHalf, half, gathered.distros)
        if (!error && half->contact.freshness == FACTS_LIVE)
            error = str_or(half->facts.python.error, NULL);
    /* Without Windows' answer no distro has a GUID, and the search for the home would be in vain.
     */
    bool has_home = gathered.host_contact.freshness == FACTS_LIVE || !side_windows_peer();
    if (!error)
        recovery_survey(has_home ? side_home() : NULL, &gathered, scope->records);
    return error ? error : facts_from_json(facts_to_json(&gathered), facts);
}

void record_profile(const char *environment)
{
    Facts facts;
    gather_facts(
        &(StatusScope){.environment = environment, .in_new_terminal = true, .records = true},
        &facts);
}

ExitCode show_findings(const Invocation *invocation, const Facts *facts, Findings findings)
{
    if (has_option(invocation, OPTION_JSON))
        print_json(report_to_json(facts, findings));
    else
        report_print(facts, findings, has_option(invocation, OPTION_VERBOSE));
    Status least_to_fail = has_option(invocation, OPTION_STRICT) ? STATUS_WARN : STATUS_FAIL;
    return findings_verdict(findings) >= least_to_fail ? EXIT_CHECK_FAILED : EXIT_DONE;
}

bool is_for_another_distro(const Invocation *invocation)
{
    const char *distro = option_value(invocation, OPTION_DISTRO);
    return distro && side_windows_peer() && !str_eq_nocase(distro, side_name());
}
