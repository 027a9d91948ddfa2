#include "shared/report/report.h"

#include "shared/base/unicode.h"
#include "shared/base/wrap.h"
#include "shared/os/console.h"
#include "shared/report/summary.h"

enum { TEXT_COLUMN = 27, ID_WIDTH = 19 };

static Style style_of(Status status)
{
    static const Style styles[] = {[STATUS_SKIP] = STYLE_DIM,
                                   [STATUS_OK] = STYLE_GREEN,
                                   [STATUS_WARN] = STYLE_YELLOW,
                                   [STATUS_FAIL] = STYLE_RED};
    return styles[status];
}

static void print_paragraph(int indent, const char *text)
{
    print("%*s", indent, "");
    print_wrapped((size_t)indent, unicode_visible(text));
}

/* A command stands alone on its line and is never wrapped, so that it can be copied. */
static void print_fix(int indent, const Finding *finding)
{
    if (finding->advice)
        print_paragraph(indent, finding->advice);
    PasteLines to_paste = actions_lines(finding->advised);
    FOR_EACH (const PasteLine, step, to_paste) {
        if (step == to_paste.items || step[-1].place != step->place)
            print_styled(STYLE_DIM,
                         str_format("%*s%s\n", indent, "",
                                    str_format(TR("%s:"), place_text(finding, step->place))));
        print_styled(STYLE_CYAN, str_format("%*s  %s\n", indent, "", step->text));
    }
    if (!is_problem(finding->status) || !repair_command(finding) ||
        (to_paste.count == 1 && to_paste.items[0].runs_wslcuda))
        return;
    const char *heading = TR("Or, with a preview and undo:");
    FOR_EACH (const Action, repair, finding->repairs)
        if (action_traits(repair).runs_wsl)
            heading = TR("Or in PowerShell, with a preview and undo:");
    print_styled(STYLE_DIM, str_format("%*s%s\n", indent, "", heading));
    print_styled(STYLE_CYAN, str_format("%*s  %s\n", indent, "", repair_command(finding)));
}

static void print_verdict(const Facts *facts, Findings findings)
{
    print_styled(style_of(findings_verdict(findings)),
                 str_format("%s\n", report_headline(findings)));
    const Finding *next = report_next_step(facts, findings);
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
    print_styled(STYLE_BOLD, finding_group(first));
    const Contact *contact = half ? &half->contact : &facts->host_contact;
    if (!first->cached_at) {
        print("\n");
        return;
    }
    print_styled(STYLE_YELLOW, str_format(" %s\n", cached_note(first->cached_at)));
    print_paragraph(2, obstacle_text(contact, !half));
    if (obstacle_advice(contact, !half))
        print_paragraph(2, obstacle_advice(contact, !half));
}

static void print_finding(const Finding *finding, const char *label, bool verbose)
{
    print("  ");
    print_styled(style_of(finding->status), str_format("%-6s", status_name(finding->status)));
    print("%s", padded(label, ID_WIDTH));
    print_wrapped(TEXT_COLUMN, finding->summary);
    if (verbose || is_problem(finding->status)) {
        FOR_EACH (const char *, detail, finding->details)
            print_paragraph(TEXT_COLUMN, *detail);
    }
    print_fix(TEXT_COLUMN, finding);
}

void report_print_finding(const Finding *finding, bool verbose)
{
    print_finding(finding, finding->id, verbose);
}

/* Counts the checks from `first` on that were skipped for one and the same reason. */
static size_t run_of_skips(const Finding *first, const Finding *end)
{
    const Finding *last = first;
    while (last < end && last->status == STATUS_SKIP && findings_share_group(first, last) &&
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
        if (i == 0 || !findings_share_group(finding - 1, finding))
            print_heading(facts, finding);
        size_t run = verbose ? 0 : run_of_skips(finding, findings.items + findings.count);
        bool merge = run >= SHORTEST_MERGED_RUN;
        print_finding(finding, merge ? str_format(TR("(%zu checks)"), run) : finding->id, verbose);
        i += merge ? run : 1;
        if (verbose && (i == findings.count || !findings_share_group(finding, finding + 1)))
            print_other_environments(finding->half);
    }
}
