#include "shared/cli/cli.h"

#include "shared/commands/findings.h"
#include "shared/report/report.h"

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
    return error_refused(str_format(TR("The report has no distro named %s. It has: %s."), name,
                                    str_or(str_join(names, ", "), TR("none"))));
}

Error status_findings(const Invocation *invocation, Facts *facts, Findings *findings)
{
    StatusScope scope = {.local = has_option(invocation, OPTION_LOCAL),
                         .distro = option_value(invocation, OPTION_DISTRO),
                         .environment = option_value(invocation, OPTION_ENV),
                         .of_windows = targets_windows(invocation)};
    const char *saved = option_value(invocation, OPTION_REPLAY);
    if (!saved)
        return judge_and_record(&scope, facts, findings);
    if (scope.environment)
        return error_refused(
            TR("--env does not go with --replay: a saved report holds one environment."));
    Error error = error_refused(report_read_facts(saved, facts));
    if (!error && scope.of_windows && !facts_are_of_windows(facts))
        error = error_refused(str_format(
            TR("%s was not made with --os windows, and a saved report keeps its target."), saved));
    if (!error && scope.distro)
        error = keep_only(facts, scope.distro);
    if (!error)
        *findings = checks_run(facts);
    return error;
}

ExitCode command_status(const Invocation *invocation)
{
    Facts facts;
    Findings findings = {0};
    Error error = status_findings(invocation, &facts, &findings);
    return error ? exit_with(error) : show_findings(invocation, &facts, findings);
}
