#include "shared/report/report.h"

#include "shared/base/unicode.h"
#include "shared/base/wrap.h"
#include "shared/os/console.h"
#include "shared/report/summary.h"

/* Where a row's label starts, and its text: for a part of the overview, and for a check. */
enum { LABEL_COLUMN = 8, PART_COLUMN = 19, CHECK_COLUMN = 29 };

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
void report_print_fix(int indent, const Finding *finding)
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

static void print_status(Status status)
{
    print("  ");
    print_styled(style_of(status), str_format("%-6s", status_name(status)));
}

/* `half` is NULL for Windows. Says why, if that side did not answer. */
static void print_heading(const Facts *facts, const DistroHalf *half, const char *title)
{
    const Contact *contact = half ? &half->contact : &facts->host_contact;
    print_styled(STYLE_BOLD, title);
    if (contact->freshness != FACTS_CACHED) {
        print("\n");
        return;
    }
    const char *taken_at = half ? half->facts.taken_at : facts->host.taken_at;
    print_styled(STYLE_YELLOW, str_format(" %s\n", cached_note(taken_at)));
    print_paragraph(2, obstacle_text(contact, !half));
    if (obstacle_advice(contact, !half))
        print_paragraph(2, obstacle_advice(contact, !half));
}

static void print_check(const Finding *finding, const char *label, bool verbose)
{
    print_status(finding->status);
    print("%s", padded(label, CHECK_COLUMN - LABEL_COLUMN));
    print_wrapped(CHECK_COLUMN, finding->summary);
    if (!verbose && !is_problem(finding->status))
        return;
    FOR_EACH (const char *, detail, finding->details)
        print_paragraph(CHECK_COLUMN, *detail);
}

void report_print_finding(const Finding *finding, bool verbose)
{
    print_check(finding, finding->id, verbose);
    report_print_fix(CHECK_COLUMN, finding);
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

/* The advice of `next` is left for the end. */
static void print_every_check(const Facts *facts, Findings findings, const Finding *next,
                              bool verbose)
{
    enum { SHORTEST_MERGED_RUN = 3 };
    for (size_t i = 0; i < findings.count;) {
        const Finding *finding = &findings.items[i];
        bool starts_group = i == 0 || !findings_share_group(finding - 1, finding);
        if (starts_group && (finding->about_host || finding->half))
            print_heading(facts, finding->half, finding_group(finding));
        else if (starts_group)
            print_styled(STYLE_BOLD, "Linux\n");
        size_t run = verbose ? 0 : run_of_skips(finding, findings.items + findings.count);
        bool merge = run >= SHORTEST_MERGED_RUN;
        print_check(finding, merge ? str_format(TR("(%zu checks)"), run) : finding->id, verbose);
        if (finding != next)
            report_print_fix(CHECK_COLUMN, finding);
        i += merge ? run : 1;
        if (i < findings.count && findings_share_group(finding, &findings.items[i]))
            continue;
        if (verbose)
            print_other_environments(finding->half);
        print("\n");
    }
}

static void print_part(const Part *part)
{
    const char *value = part->value;
    if (part->cause)
        value = *value ? str_format(TR("%s; see %s"), value, part->cause->id)
                       : str_format(TR("See %s"), part->cause->id);
    print_status(part->status);
    print("%s", padded(str_format("%s ", part->title), PART_COLUMN - LABEL_COLUMN));
    print_wrapped(PART_COLUMN, unicode_visible(value));
}

/* `half` is NULL for Windows. */
static void print_side(const Facts *facts, const DistroHalf *half, Parts parts)
{
    const Contact *contact = half ? &half->contact : &facts->host_contact;
    print_heading(facts, half, finding_group(&(Finding){.about_host = !half, .half = half}));
    if (contact->freshness == FACTS_ABSENT) {
        print_status(STATUS_SKIP);
        print_wrapped(LABEL_COLUMN, unicode_visible(obstacle_text(contact, !half)));
        if (obstacle_advice(contact, !half))
            print_paragraph(LABEL_COLUMN, obstacle_advice(contact, !half));
    }
    FOR_EACH (const Part, part, parts)
        print_part(part);
    print("\n");
}

static bool has_nothing_to_tell(Findings findings, const DistroHalf *half)
{
    FOR_EACH (const Finding, finding, findings)
        if (finding->half == half && is_problem(finding->status))
            return false;
    return half->contact.freshness == FACTS_LIVE &&
           finding_for(findings, half, "gpu.cuda")->status == STATUS_OK;
}

/* A further distro in which all is well takes one row. */
static void print_overview(const Facts *facts, Findings findings)
{
    if (facts->host_contact.obstacle != OBSTACLE_NO_WINDOWS && !facts_are_of_windows(facts))
        print_side(facts, NULL, windows_overview(facts, findings));
    Parts others = {0};
    FOR_EACH (const DistroHalf, half, facts->distros) {
        if (half == facts->distros.items || !has_nothing_to_tell(findings, half)) {
            print_side(facts, half, distro_overview(facts, findings, half));
            continue;
        }
        Part packages = packages_part(findings, half);
        *LIST_ADD(others) = (Part){.title = half->name,
                                   .value = str_or(packages.value, TR("CUDA starts")),
                                   .status = *packages.value ? packages.status : STATUS_OK};
    }
    if (others.count == 0)
        return;
    print_styled(STYLE_BOLD, str_format("%s\n", TR("Other distros")));
    FOR_EACH (const Part, other, others)
        print_part(other);
    print("\n");
}

/* Its id, and where that could be any of several, its distro. */
static const char *finding_label(const Facts *facts, const Finding *finding)
{
    return finding->half && facts->distros.count > 1
               ? str_format("%s, %s", finding->id, finding_group(finding))
               : finding->id;
}

/* Prints as many as fit into that many rows of a small screen, and at least one. */
static void print_first_details(int indent, StrList details, size_t rows)
{
    enum { SMALL_SCREEN = 80, BULLET = 2 };
    size_t used = 0;
    for (size_t i = 0; i < details.count; i++) {
        used += wrap_text(details.items[i], (size_t)(SMALL_SCREEN - indent - BULLET - 1)).count;
        if (i > 0 && used > rows) {
            print_styled(STYLE_DIM,
                         str_format("%*s- %s\n", indent, "",
                                    str_format(TR("%zu more with --verbose"), details.count - i)));
            return;
        }
        print("%*s- ", indent, "");
        print_wrapped((size_t)indent + BULLET, unicode_visible(details.items[i]));
    }
}

static void print_section(const Facts *facts, const char *title, FindingList findings)
{
    enum { ROWS_OF_DETAILS = 12 };
    if (findings.count > 0)
        print_styled(STYLE_BOLD, str_format("%s\n", title));
    FOR_EACH (const Finding *, each, findings) {
        const Finding *finding = *each;
        print_status(finding->status);
        print_styled(STYLE_BOLD, str_format("%s\n", finding_label(facts, finding)));
        print_paragraph(LABEL_COLUMN, finding->summary);
        print_first_details(LABEL_COLUMN, finding->details, ROWS_OF_DETAILS);
        report_print_fix(LABEL_COLUMN, finding);
        print("\n");
    }
}

static void print_verdict(const Facts *facts, const Headline *headline, const Finding *next,
                          bool with_details)
{
    /* More would push the verdict off a small screen. */
    enum { ROWS_OF_DETAILS = 7 };
    print_styled_wrapped(headline->tone == STATUS_SKIP ? STYLE_BOLD : style_of(headline->tone), 0,
                         headline->text);
    if (!next)
        return;
    print("\n");
    print_styled(STYLE_BOLD, TR("Next step"));
    print_styled(STYLE_DIM, str_format(" (%s)\n", finding_label(facts, next)));
    print_paragraph(2, next->summary);
    if (with_details)
        print_first_details(2, next->details, ROWS_OF_DETAILS);
    report_print_fix(2, next);
}

/* The verdict and the next step come last, so that they are what stays on the screen. */
void report_print(const Facts *facts, Findings findings, bool verbose)
{
    Headline headline = report_headline(facts, findings);
    FindingList problems = problems_by_rank(facts, findings);
    const Finding *next = problems.count > 0 ? problems.items[0] : NULL;
    bool is_status = finding_for(findings, NULL, "host.driver");
    if (verbose || !is_status) {
        print_every_check(facts, findings, next, verbose);
        print_verdict(facts, &headline, next, false);
        return;
    }
    print_overview(facts, findings);
    print_section(facts, TR("Not checked"), headline.unjudged);
    if (next)
        print_section(facts, TR("Less urgent"),
                      (FindingList){problems.items + 1, problems.count - 1});
    print_verdict(facts, &headline, next, true);
}
