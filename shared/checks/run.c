#include "shared/checks/checks.h"

static void skip_for_lack_of_facts(Finding *finding, const Contact *contact)
{
    skip(finding, "%s", obstacle_text(contact, finding->about_host));
    finding->advice = obstacle_advice(contact, finding->about_host);
}

static bool skips_platform(const Check *check, const DistroFacts *distro, Finding *finding)
{
    if (distro->platform == PLATFORM_LINUX && (check->traits & (CHECK_WSL_ONLY | CHECK_WSL2_ONLY)))
        skip(finding, "%s", TR("This is plain Linux, not WSL."));
    else if (distro->platform == PLATFORM_WSL1 && (check->traits & CHECK_WSL2_ONLY))
        skip(finding, "%s", TR("WSL1 has no GPU and no VM: see distro.wsl2."));
    else
        return false;
    return true;
}

static const char *reason_to_skip_on_windows(const Check *check)
{
    if (str_starts(check->id, "toolkit.") || str_starts(check->id, "cudnn."))
        return TR("For Windows itself, see host.toolkit.");
    return TR("It does not apply to Windows itself.");
}

static Finding judge(const Check *check, const Subject *subject, const Contact *contact)
{
    Finding finding = {.id = check->id,
                       .about_host = check->traits & CHECK_HOST,
                       .half = subject->half,
                       .summary = TR("Not measured.")};
    if (facts_are_of_windows(subject->facts) && !(check->traits & CHECK_WINDOWS_TOO)) {
        finding.summary = reason_to_skip_on_windows(check);
        return finding;
    }
    if (contact->freshness == FACTS_CACHED)
        finding.cached_at =
            finding.about_host ? subject->host->taken_at : subject->distro->taken_at;
    if (contact->freshness == FACTS_ABSENT) {
        skip_for_lack_of_facts(&finding, contact);
        if (!(check->traits & CHECK_EITHER_HALF))
            return finding;
    } else if (subject->distro && skips_platform(check, subject->distro, &finding)) {
        return finding;
    }
    check->judge(subject, &finding);
    return finding;
}

/* Old facts of Windows cannot outweigh a GPU that works right now. */
static void drop_if_disproved(const Subject *subject, Finding *finding)
{
    if (!finding->cached_at || !is_problem(finding->status) || !cuda_works_somewhere(subject) ||
        !strlist_has(STRLIST("host.windows", "host.wsl", "host.driver"), finding->id))
        return;
    *finding = (Finding){.id = finding->id,
                         .about_host = true,
                         .cached_at = finding->cached_at,
                         .summary = str_format(TR("CUDA works now, so this may be out of date: %s"),
                                               finding->summary)};
}

static Subject subject_for_host(const Facts *facts, const Findings *earlier)
{
    Subject subject = {.facts = facts,
                       .earlier = earlier,
                       .host = facts->host_contact.freshness == FACTS_ABSENT ? NULL : &facts->host,
                       .host_is_live = facts->host_contact.freshness == FACTS_LIVE,
                       .wslconfig = conf_parse(CONF_WSLCONFIG, facts->host.wslconfig.content)};
    subject.wslconfig_is_known = subject.host && subject.host->wslconfig.present != SEEN_UNKNOWN;
    return subject;
}

static Subject subject_for_distro(Subject subject, const DistroHalf *half)
{
    subject.half = half;
    subject.distro = half->contact.freshness == FACTS_ABSENT ? NULL : &half->facts;
    subject.registration =
        subject.host ? registration_find(subject.host->distros, half->name) : NULL;
    subject.wsl_conf = conf_parse(CONF_WSL_CONF, half->facts.wsl_conf.content);
    return subject;
}

static void judge_distro(Subject subject, const DistroHalf *half, unsigned left_out,
                         Findings *findings)
{
    subject = subject_for_distro(subject, half);
    for (const Check *check = all_checks(); check->id; check++) {
        if (check->traits & (CHECK_HOST | left_out))
            continue;
        Finding finding = judge(check, &subject, &half->contact);
        *LIST_ADD(*findings) = finding;
    }
}

static Findings run_all_but(const Facts *facts, unsigned left_out)
{
    Findings findings = {0};
    Subject subject = subject_for_host(facts, &findings);
    for (const Check *check = all_checks(); check->id; check++) {
        if (check->traits & CHECK_HOST) {
            Finding finding = judge(check, &subject, &facts->host_contact);
            drop_if_disproved(&subject, &finding);
            *LIST_ADD(findings) = finding;
        } else if (facts->distros.count == 0 && !(check->traits & left_out)) {
            *LIST_ADD(findings) = (Finding){
                .id = check->id, .summary = TR("There is no distro to look at: see host.wsl.")};
            if (check->traits & CHECK_WITHOUT_DISTRO)
                check->judge(&subject, &findings.items[findings.count - 1]);
        }
    }
    FOR_EACH (const DistroHalf, half, facts->distros)
        judge_distro(subject, half, left_out, &findings);
    return findings;
}

Findings checks_run(const Facts *facts)
{
    return run_all_but(facts, CHECK_TRIAL | CHECK_BUILD);
}

void checks_judge_again(const Facts *facts, Findings findings, const char *id)
{
    for (size_t i = 0; i < findings.count; i++) {
        const DistroHalf *half = findings.items[i].half;
        if (!half || !str_eq(findings.items[i].id, id))
            continue;
        Findings earlier = {findings.items, i};
        Subject subject = subject_for_distro(subject_for_host(facts, &earlier), half);
        findings.items[i] = judge(check_find(id), &subject, &half->contact);
    }
}

bool check_is_of_packages(const char *id)
{
    return str_starts(id, "python.") && !str_eq(id, "python.environments") &&
           !str_eq(id, "python.location");
}

Findings checks_run_on_packages(const Subject *subject, const DistroHalf *half)
{
    Findings findings = {0};
    FOR_EACH (const Finding, earlier, *subject->earlier) {
        if (!earlier->about_host &&
            (earlier->half != subject->half || check_is_of_packages(earlier->id)))
            continue;
        Finding *copy = LIST_ADD(findings);
        *copy = *earlier;
        copy->half = earlier->about_host ? NULL : half;
    }
    size_t first = findings.count;
    Subject other = subject_for_distro(*subject, half);
    other.earlier = &findings;
    for (const Check *check = all_checks(); check->id; check++) {
        if (!check_is_of_packages(check->id))
            continue;
        Finding finding = judge(check, &other, &half->contact);
        *LIST_ADD(findings) = finding;
    }
    return (Findings){findings.items + first, findings.count - first};
}

Findings checks_run_only(const Facts *facts, CheckTrait trait)
{
    Findings all = run_all_but(facts, (CHECK_TRIAL | CHECK_BUILD) & ~(unsigned)trait);
    Findings chosen = {0};
    FOR_EACH (const Finding, finding, all)
        if (check_find(finding->id)->traits & trait)
            *LIST_ADD(chosen) = *finding;
    return chosen;
}

Status findings_verdict(Findings findings)
{
    Status worst = STATUS_OK;
    FOR_EACH (const Finding, finding, findings)
        if (status_is_worse(finding->status, worst))
            worst = finding->status;
    return worst;
}
