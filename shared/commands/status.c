#include "shared/cli/cli.h"

#include "shared/cli/pass_on.h"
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
    return str_format(TR("The report has no distro named %s. It has: %s."), name,
                      str_or(str_join(names, ", "), TR("none")));
}

Error status_facts(const Invocation *invocation, Facts *facts)
{
    StatusScope scope = {.local = has_option(invocation, OPTION_LOCAL),
                         .distro = option_value(invocation, OPTION_DISTRO),
                         .environment = option_value(invocation, OPTION_ENV),
                         .records = true};
    const char *saved = option_value(invocation, OPTION_REPLAY);
    if (!saved)
        return gather_facts(&scope, facts);
    if (scope.environment)
        return TR("--env does not go with --replay: a saved report holds one environment.");
    Error error = report_read_facts(saved, facts);
    return error || !scope.distro ? error : keep_only(facts, scope.distro);
}

bool status_is_for_windows(const Invocation *invocation)
{
    return is_for_another_distro(invocation) && !has_option(invocation, OPTION_REPLAY) &&
           !has_option(invocation, OPTION_LOCAL);
}

ExitCode command_status(const Invocation *invocation)
{
    if (status_is_for_windows(invocation))
        return pass_on(invocation_words(invocation));
    Facts facts;
    Error error = status_facts(invocation, &facts);
    return error ? exit_with(EXIT_REFUSED, error)
                 : show_findings(invocation, &facts, checks_run(&facts));
}
