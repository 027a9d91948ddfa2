#include "report/report.h"

#include "base/unicode.h"
#include "os/console.h"

enum { TEXT_COLUMN = 27, ID_WIDTH = 19 };

static Style style_of(Status status)
{
    static const Style styles[] = {STYLE_DIM, STYLE_GREEN, STYLE_YELLOW, STYLE_RED};
    return styles[status];
}

static void print_paragraph(int indent, const char *text)
{
    print("%*s", indent, "");
    print_folded((size_t)indent, unicode_visible(text));
}

/* A command stands alone on its line and is never folded, so that it can be copied. */
static void print_fix(int indent, const Finding *finding)
{
    if (finding->advice)
        print_paragraph(indent, finding->advice);
    FOR_EACH (const Remedy, step, finding->remedies) {
        if (step == finding->remedies.items || step[-1].place != step->place)
            print_styled(STYLE_DIM,
                         str_format("%*s%s:\n", indent, "", place_text(finding, step->place)));
        print_styled(STYLE_CYAN, str_format("%*s  %s\n", indent, "", step->text));
    }
    if (finding->status < STATUS_WARN || !repair_command(finding) ||
        (finding->remedies.count == 1 && str_starts(finding->remedies.items[0].text, "wslcuda ")))
        return;
    print_styled(STYLE_DIM, str_format("%*s%s\n", indent, "", TR("Or, with a preview and undo:")));
    print_styled(STYLE_CYAN, str_format("%*s  %s\n", indent, "", repair_command(finding)));
}

static const char *headline(Findings findings)
{
    size_t counts[STATUS_FAIL + 1] = {0};
    bool cuda_starts = false;
    bool kernel_works = false;
    FOR_EACH (const Finding, finding, findings) {
        counts[finding->status]++;
        kernel_works |= str_eq(finding->id, "verify.kernel") && finding->status == STATUS_OK;
        cuda_starts |=
            str_eq(finding->id, "gpu.cuda") && finding->status == STATUS_OK && !finding->cached_at;
    }
    size_t failures = counts[STATUS_FAIL];
    size_t warnings = counts[STATUS_WARN];
    if (failures > 0)
        return failures == 1 ? TR("Not ready: 1 check fails.")
                             : str_format(TR("Not ready: %zu checks fail."), failures);
    if (kernel_works && warnings == 0)
        return TR("Verified: the GPU did real work, and got it right.");
    if (!cuda_starts && !kernel_works)
        return warnings > 0 ? TR("Not ready yet: Linux has not been seen to use the GPU.")
                            : TR("No problem was found, but the GPU was not tried from Linux.");
    if (warnings == 0)
        return TR("Ready: Linux can use the GPU.");
    return warnings == 1 ? TR("Linux can use the GPU, with 1 warning.")
                         : str_format(TR("Linux can use the GPU, with %zu warnings."), warnings);
}

/* Causes come first in the list. Only a risk to data goes before them. */
static const Finding *next_step(const Facts *facts, Findings findings)
{
    Status verdict = findings_verdict(findings);
    bool data_at_risk = !str_empty(facts->host.machine.swap.distro);
    FOR_EACH (const Finding, finding, findings)
        if (finding->status == verdict && verdict >= STATUS_WARN &&
            (!data_at_risk || str_eq(finding->id, "host.wslconfig")))
            return finding;
    return NULL;
}

static void print_verdict(const Facts *facts, Findings findings)
{
    print_styled(style_of(findings_verdict(findings)), str_format("%s\n", headline(findings)));
    const Finding *next = next_step(facts, findings);
    if (!next)
        return;
    print("\n");
    print_styled(STYLE_BOLD, TR("Next step\n"));
    print_paragraph(2, next->summary);
    print_fix(2, next);
}

static void print_heading(const Facts *facts, const Finding *first)
{
    const DistroHalf *half = first->half;
    print("\n");
    print_styled(STYLE_BOLD, first->about_host
                                 ? "Windows"
                                 : unicode_visible(str_or(half ? half->name : NULL, "Linux")));
    const Contact *contact = half ? &half->contact : &facts->host_contact;
    if (!first->cached_at) {
        print("\n");
        return;
    }
    print_styled(STYLE_YELLOW,
                 str_format(TR(" (cached, taken %s)\n"), unicode_visible(first->cached_at)));
    print_paragraph(2, obstacle_text(contact, !half));
    if (obstacle_advice(contact, !half))
        print_paragraph(2, obstacle_advice(contact, !half));
}

static void print_finding(const Finding *finding, const char *label, bool verbose)
{
    print("  ");
    print_styled(style_of(finding->status), str_format("%-6s", status_name(finding->status)));
    print("%-*s", ID_WIDTH, label);
    print_folded(TEXT_COLUMN, finding->summary);
    if (verbose || finding->status >= STATUS_WARN) {
        FOR_EACH (const char *, detail, finding->details)
            print_paragraph(TEXT_COLUMN, *detail);
    }
    print_fix(TEXT_COLUMN, finding);
}

void report_print_finding(const Finding *finding, bool verbose)
{
    print_finding(finding, finding->id, verbose);
}

static bool same_group(const Finding *a, const Finding *b)
{
    return a->about_host == b->about_host && a->half == b->half;
}

/* Counts the checks from `first` on that were skipped for one and the same reason. */
static size_t run_of_skips(const Finding *first, const Finding *end)
{
    const Finding *last = first;
    while (last < end && last->status == STATUS_SKIP && same_group(first, last) &&
           str_eq(first->summary, last->summary))
        last++;
    return (size_t)(last - first);
}

static void print_other_environments(const DistroHalf *half)
{
    if (!half || half->facts.python.others.count == 0)
        return;
    print("\n  %s\n", TR("Other Python environments, for --env:"));
    FOR_EACH (const Environment, other, half->facts.python.others) {
        StrList parts = STRLIST(environment_kind_names[other->kind]);
        if (!str_empty(other->python_version))
            strlist_add(&parts, str_format("Python %s", other->python_version));
        strlist_extend(&parts, other->frameworks);
        print("    %s (%s)\n", unicode_visible(other->root),
              unicode_visible(str_join(parts, ", ")));
    }
}

void report_print(const Facts *facts, Findings findings, bool verbose)
{
    enum { SHORTEST_MERGED_RUN = 3 };
    print_verdict(facts, findings);
    for (size_t i = 0; i < findings.count;) {
        const Finding *finding = &findings.items[i];
        if (i == 0 || !same_group(finding - 1, finding))
            print_heading(facts, finding);
        size_t run = verbose ? 0 : run_of_skips(finding, findings.items + findings.count);
        bool merge = run >= SHORTEST_MERGED_RUN;
        print_finding(finding, merge ? str_format(TR("(%zu checks)"), run) : finding->id, verbose);
        i += merge ? run : 1;
        if (verbose && (i == findings.count || !same_group(finding, finding + 1)))
            print_other_environments(finding->half);
    }
}
