#include "shared/cli/cli.h"

#include "shared/cli/language.h"
#include "shared/commands/findings.h"
#include "shared/os/files.h"
#include "shared/report/redact.h"
#include "shared/report/report.h"

static StrList values_of(StrList variables)
{
    FOR_EACH (const char *, variable, variables)
        *variable = str_or(os_variable(*variable), "");
    return variables;
}

static void redact(Facts *facts)
{
    StrList users = values_of(STRLIST("USER", "USERNAME", "LOGNAME", "SUDO_USER"));
    StrList hosts = values_of(STRLIST("COMPUTERNAME", "USERDOMAIN", "HOSTNAME"));
    strlist_add(&users,
                path_name(str_or(os_variable(side_is_windows ? "USERPROFILE" : "HOME"), "")));
    if (!side_is_windows)
        strlist_add(&hosts, str_trim(str_or(file_text("/proc/sys/kernel/hostname"), "")));
    facts_redact(facts, users, hosts);
}

/* A report of a broken machine has been made all the same, so the findings do not set the exit
 * code. */
ExitCode command_report(const Invocation *invocation)
{
    const char *format =
        str_lower(str_or(option_value(invocation, OPTION_FORMAT),
                         has_option(invocation, OPTION_JSON) ? "json" : "markdown"));
    if (!strlist_has(STRLIST("markdown", "md", "html", "json"), format))
        return exit_with(error_refused(
            str_format(TR("There is no format %s. There are markdown, html and json."), format)));
    Facts facts;
    Findings findings = {0};
    Error error = status_findings(invocation, &facts, &findings);
    if (error)
        return exit_with(error);
    /* Judged anew, so that no finding quotes what is taken out. */
    redact(&facts);
    findings = checks_run(&facts);
    if (str_eq(format, "json"))
        print_json(report_to_json(&facts, findings));
    else
        print("%s", str_eq(format, "html") ? report_html(&facts, findings, language_tag())
                                           : report_markdown(&facts, findings));
    return EXIT_DONE;
}
