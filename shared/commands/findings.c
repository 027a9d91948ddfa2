#include "shared/commands/findings.h"

#include "shared/handshake/peer.h"
#include "shared/handshake/used_swap.h"
#include "shared/os/console.h"
#include "shared/recovery/survey.h"
#include "shared/report/report.h"

static Error look(const StatusScope *scope, Facts *facts, PresentProfiles *profiles)
{
    Facts gathered = {0};
    *facts = gathered;
    Error error = side_gather_facts(scope, &gathered);
    if (error)
        return error;
    FOR_EACH (const DistroHalf, half, gathered.distros)
        if (half->contact.freshness == FACTS_LIVE && !str_empty(half->facts.python.error))
            return error_refused(half->facts.python.error);
    if (scope->of_windows)
        return error_refused(facts_from_json(facts_to_json(&gathered), facts));
    /* Without Windows' answer no distro has a GUID, and the search for the home would be in vain.
     */
    bool has_home = gathered.host_contact.freshness == FACTS_LIVE || !side_windows_peer();
    *profiles = recovery_survey(has_home ? side_home() : NULL, &gathered);
    return error_refused(facts_from_json(facts_to_json(&gathered), facts));
}

Error gather_facts(const StatusScope *scope, Facts *facts)
{
    return look(scope, facts, &(PresentProfiles){0});
}

Error judge_and_record(const StatusScope *scope, Facts *facts, Findings *findings)
{
    PresentProfiles profiles = {0};
    *findings = (Findings){0};
    Error error = look(scope, facts, &profiles);
    if (error)
        return error;
    *findings = checks_run(facts);
    if (facts_live_host(facts) && !scope->of_windows)
        used_swap_note(side_home(), facts);
    if (profiles.count > 0) {
        recovery_record(side_home(), profiles, *findings, facts);
        checks_judge_again(facts, *findings, "recovery.profile");
    }
    return NULL;
}

void record_profile(const char *environment)
{
    Facts facts;
    Findings findings;
    judge_and_record(&(StatusScope){.environment = environment, .in_new_terminal = true}, &facts,
                     &findings);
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
