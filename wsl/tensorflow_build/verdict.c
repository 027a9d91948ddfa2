#include "wsl/tensorflow_build/verdict.h"

#include "shared/base/quote.h"
#include "shared/base/version.h"
#include "shared/report/report.h"
#include "shared/tensorflow_build/obstacle.h"

static Subject subject_of(const Facts *facts)
{
    bool is_live = facts->host_contact.freshness == FACTS_LIVE;
    return (Subject){.facts = facts,
                     .host = is_live ? &facts->host : NULL,
                     .host_is_live = is_live,
                     .distro = &facts->distros.items[0].facts};
}

const char *ready_wheel_command(const Facts *facts)
{
    Subject subject = subject_of(facts);
    const BuildFacts *build = &subject.distro->build;
    const char *version = version_major_minor(build->checkout.version);
    Wishes wishes = wishes_for(descriptor_named("tensorflow"), version);
    Constraints constraints = subject_constraints(&subject);
    if (build->capabilities.count > 0)
        constraints.oldest_sm = constraints.newest_sm = 0;
    FOR_EACH (const char *, capability, build->capabilities)
        constraints_add_gpu(&constraints, *capability);
    VersionPlan plan;
    return constraints.oldest_sm == 0 || plan_solve(&wishes, &constraints, &plan) ||
                   plan.source_build || plan.may_fail
               ? NULL
               : str_format("wslcuda install tensorflow=%s", version);
}

static bool makes_environment(const Action *action)
{
    return action->kind == ACTION_MAKE_ENVIRONMENT;
}

static bool installs_cuda(const Action *action)
{
    Wishes wishes = {0};
    return action->kind == ACTION_INSTALL && !wishes_parse(action->install.wishes, &wishes) &&
           wishes.cuda.is_wanted;
}

static bool is_advised(Findings findings, bool (*matches)(const Action *action))
{
    FOR_EACH (const Finding, finding, findings) {
        FOR_EACH (const Action, action, finding->advised)
            if (matches(action))
                return true;
    }
    return false;
}

static const char *check_again(const Invocation *invocation, const Facts *facts, Findings findings)
{
    Subject subject = subject_of(facts);
    const DistroFacts *distro = subject.distro;
    const char *new_environment = folder_for_new_environment(&subject);
    const char *cuda = str_or(cuda_to_change_to(&subject), distro->build.toolkit.wanted);
    StrList words = STRLIST("wslcuda build tensorflow --check --source",
                            str_or(folder_for_new_checkout(&distro->build.checkout),
                                   quote_posix(distro->build.checkout.folder)));
    if (is_advised(findings, makes_environment))
        strlist_extend(&words, STRLIST("--env", new_environment));
    else if (has_option(invocation, OPTION_ENV))
        strlist_extend(&words, STRLIST("--env", quote_posix(distro->python.environment.root)));
    /* This terminal does not know yet of a toolkit that the script installs. */
    if (str_empty(cuda) && is_advised(findings, installs_cuda))
        cuda = distro->build.toolkit.version;
    if (!str_empty(cuda) && (!distro->build.checkout.is_hermetic || choices_of(&subject).cuda))
        strlist_extend(&words, STRLIST("--cuda", quote_posix(cuda)));
    FOR_EACH (const char *, capability, invocation->values[OPTION_CAPABILITY])
        strlist_extend(&words, STRLIST("--capability", quote_posix(*capability)));
    return str_join(words, " ");
}

StrList clearing_script(const Invocation *invocation, const Facts *facts, Findings findings)
{
    StrList lines = {0};
    StrList for_windows = {0};
    FOR_EACH (const Finding, finding, findings) {
        PasteLines own = actions_lines(finding->advised);
        FOR_EACH (const PasteLine, line, own)
            strlist_add_once(line->place == ON_WINDOWS ? &for_windows : &lines, line->text);
    }
    if (lines.count == 0)
        return lines;
    /* Stopping WSL is left to the user. */
    FOR_EACH (const char *, command, for_windows)
        strlist_add(&lines,
                    str_format("echo %s", quote_posix(str_format(
                                              TR("Afterwards, in PowerShell: %s"), *command))));
    strlist_add(&lines, check_again(invocation, facts, findings));
    return lines;
}

const char *pasteable(StrList lines)
{
    return str_format("(\nset -e\n%s\n)\n", str_join(lines, "\n"));
}

void print_ready_wheel(const Facts *facts)
{
    const char *command = ready_wheel_command(facts);
    if (!command)
        return;
    print_wrapped(0, TR("A ready wheel of this release suits this driver and GPU. Unless you have "
                        "changed the source, it saves you the build:"));
    print_styled(STYLE_CYAN, str_format("  %s\n\n", command));
}

void print_build_findings(const Invocation *invocation, const Facts *facts, Findings findings)
{
    static const Style styles[] = {[STATUS_SKIP] = STYLE_GREEN,
                                   [STATUS_OK] = STYLE_GREEN,
                                   [STATUS_WARN] = STYLE_YELLOW,
                                   [STATUS_FAIL] = STYLE_RED};
    const Checkout *checkout = &facts->distros.items[0].facts.build.checkout;
    Status verdict = findings_verdict(findings);
    const char *headline = TR("Nothing was found in the way of TensorFlow %s in %s.");
    if (is_problem(verdict))
        headline = verdict == STATUS_FAIL ? TR("TensorFlow %s in %s cannot be built yet.")
                                          : TR("TensorFlow %s in %s can be built, at some risk.");
    print_styled(styles[verdict], str_format(headline, checkout->version, checkout->folder));
    print("\n\n");
    FOR_EACH (const Finding, finding, findings)
        report_print_finding(finding, has_option(invocation, OPTION_VERBOSE));
    StrList script = clearing_script(invocation, facts, findings);
    if (script.count == 0)
        return;
    print_styled(STYLE_BOLD,
                 str_format("\n%s\n", TR("All of these commands as one script, for bash:")));
    print_styled(STYLE_CYAN, pasteable(script));
}

json_t *build_findings_to_json(const Invocation *invocation, const Facts *facts, Findings findings)
{
    json_t *report = report_to_json(facts, findings);
    StrList script = clearing_script(invocation, facts, findings);
    json_put(report, "ready_wheel", json_text_or_null(ready_wheel_command(facts)));
    json_put(report, "script", json_text_or_null(script.count > 0 ? pasteable(script) : NULL));
    return report;
}
